#include "src/results/grain_shapes.hpp"

#include <fstream>

#include "src/results/file_names.hpp"
#include "src/results/folder.hpp"
#include "src/results/vtk.hpp"
#include "src/scene/shapes/surface.hpp"

namespace scree {
namespace {

constexpr vtk::Array group_array{"grain_group", vtk::uint32};

void write_shape(SharedFile& file, const Scene& scene, Index group) {
  const Surface surface = unit_surface_of(*scene.grains[group].shape, scene.geometry);
  vtk::DataSet data(file,
                    vtk::Contents{.group_names = group_names_of(scene),
                                  .points = surface.points.size(),
                                  .cells = surface.triangles.size(),
                                  .points_per_cell = 3,
                                  .cell_data = {group_array}},
                    Communicator{});
  data.write("points", 0, surface.points);
  data.write("connectivity", 0, surface.triangles);
  data.write("offsets", 0, vtk::multiples(1, surface.triangles.size(), 3));
  data.write(group_array.name, 0, std::vector<Index>(surface.triangles.size(), group));
}

}  // namespace

void write_grain_shapes(const Scene& scene, const std::filesystem::path& folder,
                        const Communicator& ranks) {
  const std::filesystem::path shapes = folder / file_names::grain_shapes;
  for (Index group = 0; group < scene.grains.size(); ++group) {
    if (!scene.grains[group].shape) continue;
    ranks.together([&] {
      if (ranks.is_root()) create_folder(shapes);
    });
    SharedFile file(shapes / (scene.grains[group].name + ".vtp"), ranks);
    if (ranks.is_root()) write_shape(file, scene, group);
    file.finish();
  }
}

bool is_grain_shape_file(const std::filesystem::path& file) {
  std::error_code missing;
  if (file.extension() != ".vtp" || !std::filesystem::is_regular_file(file, missing)) return false;
  // The names of the groups come first in the file and may be many, so a whole MiB is searched.
  std::string head(1 << 20, '\0');
  std::ifstream(file).read(head.data(), static_cast<std::streamsize>(head.size()));
  return head.find(group_array.name) != std::string::npos;
}

}  // namespace scree
