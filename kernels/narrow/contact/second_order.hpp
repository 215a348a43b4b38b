// Second-order terms of the motion at a contact, from a wall's rotation and its curvature.
//
// The solver treats a contact as a plane that moves along its normal. A body that slid along that
// plane would sink into a concave wall, and in the next step lose the speed with which it did so.
// With the terms in h², where h is the step, it follows a chord of the wall instead and keeps its
// speed. Seen from a wall that rotates at ω, a point at the arm r with the velocity v moves by
//
//   h (v − ω × r) − h² ω × v + h² ω × (ω × r) / 2.
//
// A tangential step s at the radius ρ of a revolved wall also takes it √(ρ² + s²) − ρ further from
// the axis.
//
// The slip is taken against the wall's velocity at the body's position in the middle of the step,
// which adds −h² ω × v / 2. Without that, a body at rest on a turntable would creep outwards.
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

/// The h² terms of the displacement of a's centre, of which only the part along the normal is used.
/// They are left out if b is a round solid, whose surface hardly moves as it rotates, or a free
/// one.
SCREE_INLINE Vec3d second_order_gap_shift(const Colliders& colliders, const CollisionPair& bodies,
                                          const Vec3d& coasting) {
  const SharedShape& wall = colliders.shared.shapes[bodies.b.shape];
  const ShapeType type = wall.shape.type;
  const bool has_flats = type == ShapeType::box || type == ShapeType::convex;
  if (is_solid(wall.shape) && (!has_flats || colliders.body(bodies.b.row).is_free)) return {};
  // Only a body that is much smaller than a free mesh follows its surface.
  if (wall.shape.is_free && 2 * bodies.a.radius > bodies.b.radius) return {};

  // A revolved wall's rotation about its own axis does not move its surface.
  const bool is_revolved = type == ShapeType::revolved;
  const Vec3d axis = is_revolved ? rotate(wall.pose.orientation, Vec3d{0, 0, 1}) : Vec3d{};
  const Vec3d& turning = bodies.b.velocity.angular;
  const Vec3d tilting = tangential_part(turning, axis);
  const Vec3d orbit = cross(turning, bodies.b.middle - bodies.b.centre);
  const Vec3d arm = bodies.a.centre - bodies.b.middle;
  const Vec3d velocity = coasting - orbit;
  const Vec3d carried = cross(tilting, arm);
  const Vec3d second_order =
      (cross(tilting, carried * 0.5 - velocity) - cross(turning, orbit) * 0.5) *
      square(bodies.step);
  const Proximity radial = direction_and_length(tangential_part(arm, axis), {});
  if (!is_revolved || radial.distance <= bodies.a.radius) return second_order;
  const double across = bodies.step * dot(velocity - carried, cross(axis, radial.normal));
  return second_order +
         radial.normal * (root(square(radial.distance) + square(across)) - radial.distance);
}

/// Sets the second-order shifts of the contacts between a body and a named shape.
SCREE_INLINE void set_second_order_shifts(const Colliders& colliders, const CollisionPair& bodies,
                                          Span<ShapeContact> contacts) {
  const Vec3d turning = bodies.b.velocity.angular + colliders.body(bodies.b.row).surface.angular;
  if (turning == Vec3d{} && bodies.b.velocity.angular == Vec3d{} &&
      colliders.shared.shapes[bodies.b.shape].shape.type != ShapeType::revolved)
    return;
  const Vec3d coasting =
      coasting_velocity(colliders, bodies.a) - coasting_velocity(colliders, bodies.b);
  const Vec3d of_gap = second_order_gap_shift(colliders, bodies, coasting);
  // The contact moves with the smaller of the two.
  const Vec3d of_slip =
      cross(turning, coasting) * (bodies.a.radius < bodies.b.radius ? -square(bodies.step) / 2 : 0);
  for (Index k = 0; k < contacts.size; ++k) {
    const Vec3d& normal = contacts[k].normal;
    contacts[k].second_order = to_float(of_slip + normal * dot(normal, of_gap - of_slip));
  }
}

}  // namespace scree
