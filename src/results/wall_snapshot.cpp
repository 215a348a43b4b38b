#include "src/results/wall_snapshot.hpp"

#include "src/results/vtk.hpp"

namespace scree {

void write_wall_snapshot(SharedFile& file, double time, const WallMap& map, const Pose& pose) {
  constexpr std::array<std::pair<std::string_view, double TriangleLoads::*>, 5> scalars{
      {{"pressure", &TriangleLoads::pressure},
       {"shear", &TriangleLoads::shear},
       {"impact_energy", &TriangleLoads::impact_energy},
       {"wear", &TriangleLoads::wear},
       {"area", &TriangleLoads::area}}};
  const Surface& surface = *map.surface;
  vtk::Contents contents{
      .time = time,
      .points = surface.points.size(),
      .cells = surface.triangles.size(),
      .points_per_cell = 3,
      .field_data = {{"body_position", vtk::float64, 3}, {"body_orientation", vtk::float64, 4}},
      .field_values = 1};
  for (const auto& scalar : scalars) contents.cell_data.push_back({scalar.first, vtk::float64});
  contents.cell_data.push_back({"force", vtk::float64, 3});

  vtk::DataSet data(file, contents, Communicator{});
  data.write("body_position", 0, std::vector{pose.position});
  data.write("body_orientation", 0, std::vector{pose.orientation});
  for (const auto& scalar : scalars) {
    data.write(scalar.first, 0,
               vtk::column(map.loads, [&](const TriangleLoads& on) { return on.*scalar.second; }));
  }
  data.write("force", 0, vtk::column(map.loads, [](const TriangleLoads& on) { return on.force; }));
  data.write("points", 0, vtk::column(surface.points, [&](const Vec3d& point) {
               return to_world(pose, point);
             }));
  data.write("connectivity", 0, surface.triangles);
  data.write("offsets", 0, vtk::multiples(1, surface.triangles.size(), 3));
}

}  // namespace scree
