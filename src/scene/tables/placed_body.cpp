// Transforms a body from the axes of its included file to the world's.
#include "src/scene/tables/tables.hpp"

namespace scree {
namespace {

std::array<Formula, 3> in_world_axes(const std::array<Formula, 3>& vector,
                                     const Placement& placement) {
  return {component_along(placement.row(0), vector), component_along(placement.row(1), vector),
          component_along(placement.row(2), vector)};
}

/// Each axis of the world must be wholly free, or wholly prescribed.
Motion place_motion(const Table& table, const Motion& local, const Placement& placement) {
  std::array<Formula, 3> offset;
  for (int axis = 0; axis < 3; ++axis) offset[axis] = local.offset[axis].value_or(Formula{});
  Motion motion{.axis = placement.vector(local.axis), .angle = local.angle};
  for (int axis = 0; axis < 3; ++axis) {
    bool has_free = false;
    bool has_prescribed = false;
    for (int along = 0; along < 3; ++along) {
      if (placement.row(axis)[along] != 0) (local.offset[along] ? has_prescribed : has_free) = true;
    }
    if (has_free && has_prescribed) {
      table.find("motion")->refuse(
          "is free along a direction that is turned off the world's axes; "
          "use a prismatic joint to the ground");
    }
    motion.offset[axis] =
        has_free ? std::nullopt : std::optional(component_along(placement.row(axis), offset));
  }
  return motion;
}

}  // namespace

void place_body(const Table& table, BodyTable& body) {
  const Placement& placement = table.field().scope().placement;
  body.pose = placement.pose(body.pose);
  if (!placement.turns()) return;
  body.velocity = placement.vector(body.velocity);
  body.angular_velocity = placement.vector(body.angular_velocity);
  body.force = in_world_axes(body.force, placement);
  body.torque = in_world_axes(body.torque, placement);
  if (body.motion) body.motion = place_motion(table, *body.motion, placement);
}

}  // namespace scree
