// Reads grains from a CSV file, a LAMMPS data file or a LAMMPS dump, whichever it proves to be.
#pragma once

#include <functional>
#include <string>

#include "kernels/bodies/grain.hpp"
#include "src/scene/scene.hpp"

namespace scree {

struct GrainRow {
  Grain grain;          ///< its `group` is unset, and so is its `id` unless `has_id`
  bool has_id = false;  ///< the same for all rows of a file
  std::uint64_t line = 0;
};

using GrainVisitor = std::function<void(const GrainRow&)>;

/// Calls `visit` for each row in turn, holding only a little of the file at a time. Throws
/// InputError: with `place` if the file cannot be opened, else with the file's own line. Columns
/// that it does not use are named in `warnings`.
void read_grain_file(const GrainFile& file, const std::string& place, const GrainVisitor& visit,
                     std::vector<std::string>* warnings = nullptr);

}  // namespace scree
