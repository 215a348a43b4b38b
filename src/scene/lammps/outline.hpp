// Finds the sections of a data file that describe grains, without reading the numbers in them.
#pragma once

#include "src/scene/lammps/lines.hpp"
#include "src/scene/lammps/units.hpp"

namespace scree::lammps {

struct Section {
  std::uint64_t line = 0;  ///< the line of its keyword
  std::string comment;     ///< the comment after its keyword
  TextFile::Mark body;     ///< the position just before its first row
  std::uint64_t rows = 0;
  std::uint64_t last_line = 0;
};

/// Where the sections of a data file are.
struct Outline {
  StatedUnits units;
  std::optional<Section> atoms;
  std::optional<Section> velocities;
  std::optional<Section> type_labels;
  std::optional<Section> masses;
};

/// The result always has `atoms`. That section and any `velocities` have as many rows as the header
/// says. Throws InputError.
Outline read_outline(const std::filesystem::path& path, const std::string& place);

}  // namespace scree::lammps
