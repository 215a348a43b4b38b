// Writes a snapshot of a field, which is averages on a grid, as a VTK image.
#pragma once

#include "comm/shared_file.hpp"
#include "src/scene/scene.hpp"
#include "src/step/report.hpp"

namespace scree {

/// Not collective: one rank writes the whole file.
void write_field(SharedFile& file, double time, const FieldTable& field,
                 const std::vector<std::string>& columns_by_table, const std::vector<Means>& cells);

}  // namespace scree
