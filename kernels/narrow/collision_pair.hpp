// The motion of two bodies that may touch, and how their contact points become contacts.
#pragma once

#include "kernels/narrow/colliders.hpp"
#include "kernels/narrow/contact_points.hpp"
#include "kernels/narrow/shape_contact.hpp"

namespace scree {

/// One of the two. Positions are relative to a point near both, so that they are small numbers.
struct CollisionBody {
  Index row = 0;
  Index shape = 0;  ///< of a named body
  Vec3d centre;
  Screw velocity;
  double slack = 0;
  double radius = 0;  ///< infinite for a wall
  bool is_kinematic = false;
  bool is_sphere = false;

  /// The radius on which it rolls: from its centre to the plane of contact, if it is free.
  [[nodiscard]] SCREE_INLINE double rolling_radius(const Vec3d& point, const Vec3d& normal) const {
    if (is_kinematic || radius == infinity) return is_sphere ? radius : infinity;
    return max(std::fabs(dot(point - centre, normal)), 1e-3 * radius);
  }

  [[nodiscard]] SCREE_INLINE Vec3d velocity_at(const Vec3d& point) const {
    return velocity.linear + cross(velocity.angular, point - centre);
  }
};

/// Where a named shape is, as seen from `origin`. Solids repeat where space does.
SCREE_INLINE Vec3d offset_of(const Periodicity& periodicity, const SharedShape& part,
                             const Vec3d& origin) {
  const Vec3d offset = part.pose.position - origin;
  return is_solid(part.shape) ? periodicity.shortest(offset) : offset;
}

SCREE_INLINE CollisionBody grain_body(const Sphere& sphere, Index row, const Vec3d& origin) {
  return {.row = row,
          .centre = sphere.centre - origin,
          .velocity = {to_double(sphere.velocity), to_double(sphere.spin) * (1 / sphere.radius)},
          .slack = sphere.slack,
          .radius = sphere.radius};
}

SCREE_INLINE CollisionBody named_body(const Periodicity& periodicity, const SharedBodies& shared,
                                      Index shape, Index sphere_count, const Vec3d& origin) {
  const SharedShape& part = shared.shapes[shape];
  const SharedBody& body = shared.bodies[part.body];
  return {.row = sphere_count + part.body,
          .shape = shape,
          .centre = offset_of(periodicity, part, origin) + (body.centre - part.pose.position),
          .velocity = body.velocity,
          .slack = body.slack,
          .radius = is_solid(part.shape) ? part.shape.bound : infinity,
          .is_kinematic = !body.is_free,
          .is_sphere = part.shape.type == ShapeType::sphere};
}

/// The origin is at a's centre if that is a grain, and otherwise at its shape.
struct CollisionPair {
  CollisionBody a;
  CollisionBody b;
  double step = 0;

  /// Of a past b, in the step.
  [[nodiscard]] SCREE_INLINE Vec3d travel() const {
    return (a.velocity_at({}) - b.velocity_at({})) * step;
  }

  /// The widest gap that could close in this step, if b is a named body. `a_turns` is the speed
  /// that turning gives a's outline.
  [[nodiscard]] SCREE_INLINE double reach(double a_turns) const {
    const double b_turns = length(b.velocity.angular) * a.radius;
    return a.slack + b.slack + length(travel()) + step * (a_turns + b_turns);
  }

  /// Whether the point is worth a speculative contact.
  [[nodiscard]] SCREE_INLINE bool may_close(const ContactPoint& point) const {
    if (point.gap <= a.slack + b.slack) return true;
    const Vec3d velocity = a.velocity_at(point.point) - b.velocity_at(point.point_on_b());
    return point.gap + step * dot(point.normal, velocity) <= a.slack + b.slack;
  }

  /// The contact at one of the `points` of two shapes, whose features are final. Cohesion acts
  /// across gaps of up to `margin`.
  [[nodiscard]] SCREE_INLINE ShapeContact contact(Span<const ContactPoint> points, Index which,
                                                  double margin) const {
    const ContactPoint& point = points[which];
    const Vec3d on_b = point.point_on_b();
    const double radius_a = a.rolling_radius(point.point, point.normal);
    const double radius_b = b.rolling_radius(on_b, point.normal);
    const double smaller = min(radius_a, radius_b);
    const double larger = max(radius_a, radius_b);
    return {
        .pair = {a.row, b.row},
        .gap = point.gap,
        .normal = point.normal,
        .arm_a = point.point - a.centre,
        .arm_b = on_b - b.centre,
        .reduced_radius = static_cast<float>(
            larger == infinity ? smaller : smaller * larger / (smaller + larger)),
        .cohesion_share = point.gap <= margin ? cohesion_share(points, point.normal, margin) : 0,
        .feature = point.feature,
        .shape_a = a.shape,
        .shape_b = b.shape,
        .triangle = point.triangle};
  }

 private:
  SCREE_INLINE static float cohesion_share(Span<const ContactPoint> points, const Vec3d& normal,
                                           double margin) {
    if (points.size == 1) return 1;
    Index sharers = 0;
    for (Index k = 0; k < points.size; ++k)
      sharers += dot(points[k].normal, normal) > 0.99 && points[k].gap <= margin ? 1 : 0;
    return 1 / static_cast<float>(sharers);
  }
};

SCREE_INLINE CollisionPair collision_pair(const Colliders& colliders, Pair pair) {
  const Span<const Sphere>& spheres = colliders.spheres;
  const Sphere& a = spheres[pair.a];
  CollisionPair bodies{grain_body(a, pair.a, a.centre), {}, colliders.rules.step};
  bodies.a.centre = {};
  bodies.b = colliders.is_named(pair.b) ? named_body(colliders.rules.periodicity, colliders.shared,
                                                     pair.b - spheres.size, spheres.size, a.centre)
                                        : grain_body(spheres[pair.b], pair.b, a.centre);
  return bodies;
}

}  // namespace scree
