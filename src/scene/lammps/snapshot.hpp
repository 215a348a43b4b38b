// Finds one snapshot among those of a dump, without reading the numbers in their rows.
#pragma once

#include "src/scene/lammps/lines.hpp"
#include "src/scene/lammps/units.hpp"

namespace scree::lammps {

/// A line that begins with `ITEM:`.
struct Item {
  std::string title;    ///< the rest of the line, in lower case
  TextFile::Mark body;  ///< the position after the line
};

struct Snapshot {
  std::uint64_t first_line = 0;
  std::optional<std::uint64_t> timestep;
  std::optional<std::uint64_t> count;  ///< the stated number of atoms
  std::uint64_t rows = 0;              ///< the number of rows found
  std::optional<Item> box;
  std::optional<Item> atoms;
  StatedUnits units;  ///< as last stated, here or in an earlier snapshot
};

/// Finds the first complete snapshot of `timestep`. Without a `timestep` it takes the file's last,
/// which must be complete. The result has `atoms`, and as many rows as it states. Throws
/// InputError.
Snapshot find_snapshot(Lines& lines, std::optional<std::uint64_t> timestep);

}  // namespace scree::lammps
