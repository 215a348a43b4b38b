// The motion of two bodies that may touch, and how their contact points become contacts.
#pragma once

#include "kernels/math/select.hpp"
#include "kernels/narrow/colliders.hpp"
#include "kernels/narrow/contact_points.hpp"
#include "kernels/narrow/shape_contact.hpp"

namespace scree {

/// One body of a collision pair. Positions are relative to a point near both bodies, so that they
/// are small numbers.
struct CollisionBody {
  Index row = 0;
  Index shape = 0;  ///< the named shape, if it is a named body
  Vec3d centre;
  Vec3d middle;  ///< the centre of the grain, or of the named shape
  Screw velocity;
  double envelope = 0;
  double radius = 0;  ///< infinite for a wall
  bool is_sphere = false;

  [[nodiscard]] SCREE_INLINE Vec3d velocity_at(const Vec3d& point) const {
    return velocity.linear + cross(velocity.angular, point - centre);
  }
  /// The velocity of its outline at a point. A sphere's spin does not move its outline.
  [[nodiscard]] SCREE_INLINE Vec3d outline_velocity_at(const Vec3d& point) const {
    return velocity_at(where(is_sphere, middle, point));
  }
};

/// The position of a named shape relative to `origin`: its minimum image, unless it is a wall.
SCREE_INLINE Vec3d offset_of(const Periodicity& periodicity, const SharedShape& part,
                             const Vec3d& origin) {
  const Vec3d offset = part.pose.position - origin;
  return is_compact(part.shape) ? periodicity.shortest(offset) : offset;
}

SCREE_INLINE CollisionBody grain_body(const Colliders& colliders, Index row, const Vec3d& centre) {
  const Sphere& sphere = colliders.spheres[row];
  const CellFlow& cell = colliders.rules.cell;
  Vec3d velocity = to_double(sphere.velocity);
  if (cell.is_on) velocity += cell.rate * centre;
  return {.row = row,
          .centre = centre,
          .middle = centre,
          .velocity = {velocity, to_double(sphere.spin) * (1 / sphere.radius)},
          .envelope = sphere.envelope,
          .radius = sphere.radius,
          .is_sphere = !colliders.kind(row).is_shaped()};
}

SCREE_INLINE CollisionBody named_body(const Periodicity& periodicity, const SharedBodies& shared,
                                      Index shape, Index sphere_count, const Vec3d& origin) {
  const SharedShape& part = shared.shapes[shape];
  const SharedBody& body = shared.bodies[part.body];
  const Vec3d middle = offset_of(periodicity, part, origin);
  return {.row = sphere_count + part.body,
          .shape = shape,
          .centre = middle + (body.centre - part.pose.position),
          .middle = middle,
          .velocity = body.velocity,
          .envelope = body.envelope,
          .radius = is_compact(part.shape) ? part.shape.bound : infinity,
          .is_sphere = part.shape.type == ShapeType::sphere};
}

/// Two bodies that may touch. The origin is a's centre if a is a grain, and otherwise its shape's.
struct CollisionPair {
  CollisionBody a;
  CollisionBody b;
  double step = 0;

  /// The displacement of a relative to b in this step, taken at the centre of the smaller one.
  [[nodiscard]] SCREE_INLINE Vec3d travel() const {
    const Vec3d at = where(a.radius <= b.radius, a.middle, b.middle);
    return (a.outline_velocity_at(at) - b.outline_velocity_at(at)) * step;
  }

  /// The widest gap that could close in this step, if b is a named body. `a_turns` is the speed of
  /// a's outline due to its rotation.
  [[nodiscard]] SCREE_INLINE double reach(double a_turns) const {
    const double b_turns = length(b.velocity.angular) * a.radius;
    const double speed = length(a.velocity_at({}) - b.velocity_at({}));
    return a.envelope + b.envelope + step * (speed + a_turns + b_turns);
  }

  /// Whether the point's gap may close in this step, so that it needs a speculative contact.
  [[nodiscard]] SCREE_INLINE bool may_close(const ContactPoint& point) const {
    if (point.gap <= a.envelope + b.envelope) return true;
    const Vec3d velocity = a.velocity_at(point.point) - b.velocity_at(point.point_on_b());
    return point.gap + step * dot(point.normal, velocity) <= a.envelope + b.envelope;
  }

  /// Makes the contact for a point that already has its final feature id.
  [[nodiscard]] SCREE_INLINE ShapeContact contact(const ContactPoint& point) const {
    return {.pair = {a.row, b.row},
            .gap = point.gap,
            .normal = point.normal,
            .arm_a = point.point - a.centre,
            .arm_b = point.point_on_b() - b.centre,
            .feature = point.feature,
            .shape_a = a.shape,
            .shape_b = b.shape,
            .triangle = point.triangle};
  }
};

SCREE_INLINE CollisionPair collision_pair(const Colliders& colliders, Pair pair) {
  const Span<const Sphere>& spheres = colliders.spheres;
  const Vec3d& origin = spheres[pair.a].centre;
  return {grain_body(colliders, pair.a, {}),
          colliders.is_named(pair.b)
              ? named_body(colliders.rules.periodicity, colliders.shared, pair.b - spheres.size,
                           spheres.size, origin)
              : grain_body(colliders, pair.b, spheres[pair.b].centre - origin),
          colliders.rules.step};
}

}  // namespace scree
