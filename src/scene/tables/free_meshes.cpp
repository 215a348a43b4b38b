// Converts the meshes of a grain or a free body from walls to free meshes: closed if possible, and
// wound outwards.
#include <fmt/format.h>

#include "kernels/failure.hpp"
#include "src/scene/meshes/triangle_file.hpp"
#include "src/scene/shapes/free_mesh.hpp"
#include "src/scene/shapes/mesh_winding.hpp"
#include "src/scene/shapes/solid_mass.hpp"
#include "src/scene/tables/shape_cache.hpp"
#include "src/scene/tables/tables.hpp"

namespace scree {
namespace {

std::string point_text(const Vec3d& point) {
  return fmt::format("[{:.6g}, {:.6g}, {:.6g}]", point.x, point.y, point.z);
}

FreeMeshPart free_mesh_of(const MeshSource& source, HostGeometry& geometry,
                          std::vector<std::string>& warnings) {
  const auto warn = [&](const std::string& text) {
    warnings.push_back(fmt::format("{}: {} {}", source.place, source.key, text));
  };
  TriangleSoup triangles = read_triangle_file(source.path, source.place).triangles;
  const StitchedMesh stitched = stitch(triangles);
  FreeMeshPart freed;
  if (!stitched.loose_edges.empty()) {
    const Edge& edge = stitched.loose_edges.front();
    freed.flaw = fmt::format(
        "is open: {} edges border a hole, such as that from {} to {} in the file's coordinates",
        stitched.loose_edges.size(), point_text(stitched.vertices[edge[0]]),
        point_text(stitched.vertices[edge[1]]));
  } else if (OrientedMesh wound = wind_outwards(stitched); wound.self_intersection) {
    freed.flaw = fmt::format("passes through itself near {} in the file's coordinates",
                             point_text(*wound.self_intersection));
  } else if (std::ranges::any_of(wound.triangles, has_area)) {
    triangles = std::move(wound.triangles);
    if (wound.doubtful_cavity) {
      warn(fmt::format(
          "has a shell within another, at {}, which counts as a cavity although the two are wound "
          "alike. If it is meant to be solid, remove it",
          point_text(*wound.doubtful_cavity)));
    }
  } else {
    freed.flaw = "encloses no volume";
  }
  stretch(triangles, source.scale);
  freed.part = add_free_mesh(std::move(triangles), freed.flaw.empty(), geometry);
  if (freed.flaw.empty() && freed.part.shape.thickness == 0) freed.flaw = "encloses no volume";
  constexpr double doubtful_size = 10;
  const double size = longest_side({{}, freed.part.shape.size});
  if (source.scale == Vec3d{1, 1, 1} && size >= doubtful_size) {
    warn(fmt::format(
        "gives a free mesh {:.4g} m across. If it is in millimetres, add scale = 0.001", size));
  }
  return freed;
}

void use_free_mesh(const MeshSource& source, const FreeMeshPart& freed, std::string_view remedy,
                   BodyShape& part) {
  if (!freed.flaw.empty() && !remedy.empty()) {
    throw InputError(source.place,
                     fmt::format("{} names \"{}\", which {}. It has no inside, and so no mass; {}",
                                 source.key, source.path.string(), freed.flaw, remedy));
  }
  part = {freed.part.shape, part.pose * freed.part.pose};
}

}  // namespace

void make_meshes_free(Parts& parts, std::string_view remedy, ShapeCache& cache, Scene& scene) {
  for (BodyShape& part : parts) {
    if (part.shape.type != ShapeType::mesh) continue;
    MeshSource& source = cache.meshes.at(part.shape.first_face);
    if (!source.freed) source.freed = free_mesh_of(source, scene.geometry, scene.warnings);
    use_free_mesh(source, *source.freed, remedy, part);
  }
}

void fill_closed_meshes(Parts& parts, ShapeCache& cache, Scene& scene) {
  for (BodyShape& part : parts) {
    Parts freed{part};
    make_meshes_free(freed, "", cache, scene);
    if (freed[0].shape.thickness > 0) part = freed[0];
  }
}

/// Works on a copy of the geometry. The scene as run has the mass written out and so skips this
/// function, yet its vertices must get the same numbers.
MassProperties mass_of_closed_walls(Parts parts, double density, const ShapeCache& cache,
                                    Scene& scene) {
  HostGeometry geometry = scene.geometry;
  for (BodyShape& part : parts) {
    if (part.shape.type != ShapeType::mesh || part.shape.is_free) continue;
    const MeshSource& source = cache.meshes.at(part.shape.first_face);
    use_free_mesh(source, free_mesh_of(source, geometry, scene.warnings),
                  "close it, or give the body a \"mass\"", part);
  }
  return mass_of(parts, geometry, density);
}

}  // namespace scree
