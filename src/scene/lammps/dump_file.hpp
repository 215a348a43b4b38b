// Reads grains from a text file of the `dump custom` of LAMMPS or LIGGGHTS.
#pragma once

#include "src/scene/grain_file.hpp"

namespace scree::lammps {

/// As `read_grain_file`. Returns the titles of the columns that it does not use.
std::vector<std::string> read_dump_file(const GrainFile& file, const std::string& place,
                                        const GrainVisitor& visit);

}  // namespace scree::lammps
