// What a wall's turning and its curvature add to the motion at a contact within one step.
//
// A contact is a plane that moves along its normal. A body that slid along that plane would sink
// into a hollow wall, and lose the speed with which it did so in the next step. With the terms in
// h², it follows a chord of the wall instead, and keeps its speed. Seen from a wall that turns at
// ω, a point at the arm r and with the velocity v moves by
//
//   h (v − ω × r) − h² ω × v + h² ω × (ω × r) / 2.
//
// And a step of s across the radius ρ of a revolved wall takes it √(ρ² + s²) − ρ from the axis.
//
// Along the surface, a body meets the wall's velocity where it is in the middle of the step, which
// adds −h² ω × v / 2. Without that, what rests on a turntable would creep outwards.
#pragma once

#include "kernels/narrow/collision_pair.hpp"
#include "kernels/narrow/mesh_search.hpp"
#include "kernels/narrow/solids/convex_shape.hpp"

namespace scree {

/// The velocity of a body's centre in the last step.
SCREE_INLINE Vec3d coasting_velocity(const Colliders& colliders, const CollisionBody& body) {
  const Vec3d acceleration = colliders.is_named(body.row)
                                 ? colliders.body(body.row).acceleration.linear
                                 : colliders.rules.gravity;
  return body.velocity.linear - acceleration * colliders.rules.kick;
}

/// What to add to the way of a's centre, of which the part along the normal counts. A round solid
/// that turns stays much where it is.
SCREE_INLINE Vec3d swerve_of_gap(const Colliders& colliders, const CollisionPair& bodies,
                                 const Vec3d& coasting) {
  const SharedShape& wall = colliders.shared.shapes[bodies.b.shape];
  const ShapeType type = wall.shape.type;
  const bool has_flats = type == ShapeType::box || type == ShapeType::convex;
  if (is_solid(wall.shape) && (!has_flats || colliders.body(bodies.b.row).is_free)) return {};
  // Only what is small beside a free mesh follows its surface.
  if (wall.shape.is_free && 2 * bodies.a.radius > bodies.b.radius) return {};

  // So does a revolved wall that turns about its axis.
  const bool is_revolved = type == ShapeType::revolved;
  const Vec3d axis = is_revolved ? rotate(wall.pose.orientation, Vec3d{0, 0, 1}) : Vec3d{};
  const Vec3d& turning = bodies.b.velocity.angular;
  const Vec3d tilting = flattened(turning, axis);
  const Vec3d orbit = cross(turning, bodies.b.middle - bodies.b.centre);
  const Vec3d arm = bodies.a.centre - bodies.b.middle;
  const Vec3d velocity = coasting - orbit;
  const Vec3d carried = cross(tilting, arm);
  const Vec3d swerve = (cross(tilting, carried * 0.5 - velocity) - cross(turning, orbit) * 0.5) *
                       square(bodies.step);
  const Proximity radial = offset_by(flattened(arm, axis), {});
  if (!is_revolved || radial.distance <= bodies.a.radius) return swerve;
  const double across = bodies.step * dot(velocity - carried, cross(axis, radial.normal));
  return swerve +
         radial.normal * (root(square(radial.distance) + square(across)) - radial.distance);
}

/// For the contacts of a body with a named shape.
SCREE_INLINE void set_swerves(const Colliders& colliders, const CollisionPair& bodies,
                              Span<ShapeContact> contacts) {
  const Vec3d turning = bodies.b.velocity.angular + colliders.body(bodies.b.row).surface.angular;
  if (turning == Vec3d{} && bodies.b.velocity.angular == Vec3d{} &&
      colliders.shared.shapes[bodies.b.shape].shape.type != ShapeType::revolved)
    return;
  const Vec3d coasting =
      coasting_velocity(colliders, bodies.a) - coasting_velocity(colliders, bodies.b);
  const Vec3d of_gap = swerve_of_gap(colliders, bodies, coasting);
  // The contact moves with the smaller of the two.
  const Vec3d of_slip =
      cross(turning, coasting) * (bodies.a.radius < bodies.b.radius ? -square(bodies.step) / 2 : 0);
  for (Index k = 0; k < contacts.size; ++k) {
    const Vec3d& normal = contacts[k].normal;
    contacts[k].swerve = to_float(of_slip + normal * dot(normal, of_gap - of_slip));
  }
}

}  // namespace scree
