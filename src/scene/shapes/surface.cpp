#include "src/scene/shapes/surface.hpp"

#include <cmath>

namespace scree {
namespace {

/// A square in the plane that covers the projection of `view`. `pose` and `view` are in world
/// coordinates, and the result is in the plane's axes.
Surface plane_surface(const Vec3d& normal, const Pose& pose, const Box& view) {
  const Vec3d middle = to_local(pose, (view.low + view.high) / 2.0);
  const Vec3d centre = middle - normal * dot(normal, middle);
  const Vec3d askew = cross(normal, std::fabs(normal.x) < 0.9 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0});
  const Vec3d across = askew * (length(view.high - view.low) / length(askew));
  const Vec3d along = cross(normal, across);
  Surface surface{{centre - across - along, centre + across - along, centre + across + along,
                   centre - across + along}};
  surface.add_quadrilateral(0, 1, 2, 3);
  return surface;
}

Surface body_surface(const Scene& scene, const BodyTable& body, const Box& view) {
  Surface whole;
  for (const BodyShape& part : body.shapes) append(whole, part_surface(scene, body, part, view));
  return whole;
}

}  // namespace

void append(Surface& whole, const Surface& part, const Pose& pose) {
  const std::int64_t first = std::ssize(whole.points);
  for (const Vec3d& point : part.points) whole.points.push_back(to_world(pose, point));
  for (const auto& [a, b, c] : part.triangles) {
    whole.triangles.push_back({first + a, first + b, first + c});
  }
}

Surface part_surface(const Scene& scene, const BodyTable& body, const BodyShape& part,
                     const Box& view) {
  // Use fewer sectors for large clumps and for scenes of many bodies, since every frame holds them
  // all.
  const std::int64_t sectors = body.shapes.size() > 256 || scene.bodies.size() > 1024 ? 12 : 32;
  const bool is_plane = part.shape.type == ShapeType::plane && !is_empty(view);
  Surface surface = is_plane ? plane_surface(part.shape.normal, body.pose * part.pose, view)
                             : surface_of(part.shape, scene.geometry, sectors);
  for (Vec3d& point : surface.points) point = to_world(part.pose, point);
  return surface;
}

Box scene_bounds(const Scene& scene, const Box& grain_bounds) {
  Box view = grain_bounds;
  for (const BodyTable& body : scene.bodies) {
    for (const Vec3d& point : body_surface(scene, body, Box{}).points) {
      view = combine(view, box_around(to_world(body.pose, point), 0));
    }
  }
  return is_empty(view) ? box_around({}, 1) : view;
}

std::vector<Surface> surfaces_of(const Scene& scene, const Box& grain_bounds) {
  const Box view = scene_bounds(scene, grain_bounds);
  std::vector<Surface> surfaces;
  surfaces.reserve(scene.bodies.size());
  for (const BodyTable& body : scene.bodies) surfaces.push_back(body_surface(scene, body, view));
  return surfaces;
}

Surface unit_surface_of(const GrainShape& grain, const HostGeometry& geometry) {
  // Coarse, since it is drawn once for each grain.
  constexpr std::int64_t sectors = 16;
  Surface whole;
  for (const auto& [shape, pose] : grain.parts)
    append(whole, surface_of(shape, geometry, sectors), pose);
  for (Vec3d& point : whole.points) point = point / grain.radius;
  return whole;
}

std::vector<std::string> group_names_of(const Scene& scene) {
  std::vector<std::string> names;
  for (Index group = 0; group < scene.group_count(); ++group)
    names.push_back(scene.group_name(group));
  return names;
}

}  // namespace scree
