#include "src/results/field.hpp"

#include <array>

#include "src/results/vtk.hpp"

namespace scree {

void write_field(SharedFile& file, double time, const FieldTable& field,
                 const std::vector<std::string>& columns_by_table,
                 const std::vector<Means>& cells) {
  std::vector<vtk::Array> arrays{{"solid_fraction", vtk::float64},
                                 {"coordination_number", vtk::float64},
                                 {"velocity", vtk::float64, 3},
                                 {"pressure", vtk::float64},
                                 {"stress", vtk::float64, 6}};
  for (const std::string& column : columns_by_table) arrays.push_back({column, vtk::float64});
  vtk::DataSet image(file, vtk::Image{time, field.box, field.cells, arrays}, Communicator{});
  const auto write = [&](std::string_view array, auto value_of) {
    image.write(array, 0, vtk::column(cells, value_of));
  };
  write("solid_fraction", [](const Means& cell) { return cell.solid_fraction; });
  write("coordination_number", [](const Means& cell) { return cell.coordination_number; });
  write("velocity", [](const Means& cell) { return cell.velocity; });
  write("pressure", [](const Means& cell) { return cell.pressure(); });
  // VTK orders a symmetric tensor xx, yy, zz, xy, yz, xz.
  write("stress", [](const Means& cell) {
    const Vec3d& shear = cell.shear_stress;
    return std::array{cell.normal_stress, Vec3d{shear.x, shear.z, shear.y}};
  });
  for (std::size_t table = 0; 2 * table < columns_by_table.size(); ++table) {
    write(columns_by_table[2 * table],
          [&](const Means& cell) { return cell.by_table[table].count; });
    write(columns_by_table[2 * table + 1],
          [&](const Means& cell) { return cell.by_table[table].mass; });
  }
}

}  // namespace scree
