#include "src/setup/obstacles.hpp"

#include <algorithm>

#include "kernels/detect/simple_contacts.hpp"
#include "kernels/narrow/distance.hpp"
#include "kernels/narrow/nearest.hpp"
#include "src/scene/shapes/mesh_crossings.hpp"
#include "src/setup/start.hpp"

namespace scree {
namespace {

std::vector<Ball> balls_around(const std::vector<BodyShape>& shapes) {
  std::vector<Ball> balls;
  balls.reserve(shapes.size());
  for (const BodyShape& part : shapes) balls.push_back({part.pose.position, part.shape.bound});
  return balls;
}

}  // namespace

std::vector<Index> bodies_in_the_way(const Scene& scene, Index group) {
  const std::vector<double> readings = starting_readings(scene);
  std::vector<Index> bodies;
  for (Index index = 0; index < scene.bodies.size(); ++index) {
    const BodyTable& body = scene.bodies[index];
    const bool ignores =
        std::count(body.ignored_groups.begin(), body.ignored_groups.end(), group) > 0;
    if (!ignores && body.active(readings) != 0) bodies.push_back(index);
  }
  return bodies;
}

std::vector<BodyShape> starting_shapes(const Scene& scene, const std::vector<Index>& bodies) {
  const std::vector<double> readings = starting_readings(scene);
  std::vector<BodyShape> shapes;
  for (const Index index : bodies) {
    const BodyTable& body = scene.bodies[index];
    const Pose pose = starting_pose(body, readings);
    for (const BodyShape& part : body.shapes) shapes.push_back({part.shape, pose * part.pose});
  }
  return shapes;
}

Obstacles::Obstacles(const Scene& scene, std::vector<BodyShape> shapes,
                     std::span<const SlotFilling> earlier, const GivenGrains* given)
    : shapes_(std::move(shapes)),
      bvh_(balls_around(shapes_), scene.periodicity),
      geometry_(view_of(scene.geometry)),
      periodicity_(scene.periodicity),
      earlier_(earlier),
      given_(given) {}

bool Obstacles::overlaps_shape(const Ball& sphere, const BodyShape& part) const {
  const auto is_near = [&](const Vec3d& offset) {
    if (length(offset) >= part.shape.bound + sphere.radius) return false;
    const Vec3d local = rotate(inverse(part.pose.orientation), offset);
    return distance_within(geometry_, part.shape, local, sphere.radius) < sphere.radius ||
           (part.shape.thickness > 0 && encloses(mesh_of(geometry_, part.shape), local));
  };
  const Vec3d offset = sphere.centre - part.pose.position;
  if (is_compact(part.shape) && is_near(periodicity_.shortest(offset))) return true;
  if (part.shape.type == ShapeType::sphere) return false;

  bool found = false;
  if (is_simple(part.shape)) {
    visit_wall(periodicity_, part.shape, part.pose, geometry_.profiles, sphere.centre,
               sphere.radius,
               [&](const Proximity& near) { found = found || near.distance < sphere.radius; });
  } else {
    periodicity_.visit_shifts(
        box_around(sphere.centre, sphere.radius), periodicity_.cell(),
        [&](const Vec3d& shift) { found = found || is_near(offset + shift); });
  }
  return found;
}

Vec3d Obstacles::pushed_out(Ball sphere) const {
  const auto push = [&](const Proximity& near) {
    if (near.distance < sphere.radius)
      sphere.centre += near.normal * (sphere.radius - near.distance);
  };
  const auto push_by = [&](Index shape) {
    const Shape& form = shapes_[shape].shape;
    const Pose& pose = shapes_[shape].pose;
    const Vec3d centre = periodicity_.wrapped(sphere.centre);
    if (is_compact(form)) {
      const Vec3d beside = pose.position + periodicity_.shortest(centre - pose.position);
      push(nearest_on(geometry_, {form, pose}, beside, sphere.radius));
    } else if (is_simple(form)) {
      visit_wall(periodicity_, form, pose, geometry_.profiles, centre, sphere.radius, push);
    } else {
      periodicity_.visit_shifts(
          box_around(centre, sphere.radius), periodicity_.cell(), [&](const Vec3d& shift) {
            push(nearest_on(geometry_, {form, pose}, centre + shift, sphere.radius));
          });
    }
    return false;
  };
  static_cast<void>(bvh_.any_near(Ball{sphere}, push_by));
  return sphere.centre;
}

bool Obstacles::overlap(const Ball& sphere) const {
  const Ball wrapped{periodicity_.wrapped(sphere.centre), sphere.radius};
  const auto shape_overlaps = [&](Index shape) { return overlaps_shape(wrapped, shapes_[shape]); };
  const auto table_overlaps = [&](const SlotFilling& table) {
    bool found = false;
    periodicity_.visit_shifts(
        box_around(sphere.centre, sphere.radius), table.bounds(), [&](const Vec3d& shift) {
          found = found || table.overlaps({sphere.centre + shift, sphere.radius});
        });
    return found;
  };
  return bvh_.any_near(wrapped, shape_overlaps) ||
         (given_ != nullptr && given_->overlap(wrapped)) ||
         std::any_of(earlier_.begin(), earlier_.end(), table_overlaps);
}

}  // namespace scree
