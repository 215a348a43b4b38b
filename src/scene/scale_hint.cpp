#include "src/scene/scale_hint.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/scene/grain_file.hpp"

namespace scree {
namespace {

/// The ratio of sizes that draws a warning. It is under 1000 (millimetres to metres), since grains
/// may start in a region that is larger than their vessel.
constexpr double doubtful_ratio = 300;

/// Whether it is a mesh wall. Free meshes get their own warning when they are read.
bool is_mesh(const BodyShape& part) {
  return part.shape.type == ShapeType::mesh && !part.shape.is_free;
}

Box bounds_without_meshes(const Scene& scene) {
  Box box;
  for (const GrainsTable& table : scene.grains) {
    if (const auto* fill = std::get_if<GrainFill>(&table.source)) {
      box = combine(box, Volume(fill->region).bounds());
    }
    if (const auto* file = std::get_if<GrainFile>(&table.source)) {
      read_grain_file(*file, table.place, [&](const GrainRow& row) {
        box = combine(box, box_around(row.grain.position, row.grain.radius));
      });
    }
  }
  for (const BodyTable& body : scene.bodies) {
    for (const BodyShape& part : body.shapes) {
      if (is_mesh(part) || part.shape.type == ShapeType::plane) continue;
      box = combine(box, box_around(to_world(body.pose, part.pose.position), part.shape.bound));
    }
  }
  return box;
}

}  // namespace

Box bounds_of_vertices(const Shape& shape, const HostGeometry& geometry) {
  Box box;
  for (Index i = 0; i < shape.point_count; ++i) {
    box = combine(box, box_around(geometry.vertices[shape.first_point + i], 0));
  }
  return box;
}

void hint_at_scales(Scene& scene) {
  const auto has_mesh = [](const BodyTable& body) {
    return std::ranges::any_of(body.shapes, is_mesh);
  };
  // The grains of an earlier run could be anywhere.
  if (scene.start_from || std::ranges::none_of(scene.bodies, has_mesh)) return;
  const Box rest = bounds_without_meshes(scene);
  if (is_empty(rest)) return;
  for (const BodyTable& body : scene.bodies) {
    for (const BodyShape& part : body.shapes) {
      // Test the bounding radius first, to avoid visiting the vertices of each copy of a small
      // mesh.
      if (!is_mesh(part) || 2 * part.shape.bound < doubtful_ratio * longest_side(rest)) continue;
      const double size = longest_side(bounds_of_vertices(part.shape, scene.geometry));
      if (size < doubtful_ratio * longest_side(rest)) continue;
      scene.warnings.push_back(fmt::format(
          "{}: the mesh of body.{} is {:.4g} m across, {:.0f} times as large as the rest of the "
          "scene. If its file is in millimetres, give it scale = 0.001",
          body.place, body.name, size, size / longest_side(rest)));
    }
  }
}

}  // namespace scree
