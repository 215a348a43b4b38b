// The narrow phase for two spheres.
#pragma once

#include "kernels/detect/envelope.hpp"

namespace scree {

/// A plane between two bodies, a and b.
struct SeparatingPlane {
  Vec3d normal;  ///< from b towards a
  double gap;    ///< along the normal, at the start of the step; positive only if they are apart
};

/// The straight path of one sphere past another, during a step.
struct Flyby {
  Vec3d offset;     ///< of a's centre from b's, at the start
  Vec3d travel;     ///< by how much that changes
  double touching;  ///< the distance at which they touch

  /// The fraction of the step at which they are nearest.
  [[nodiscard]] SCREE_INLINE double nearest_moment() const {
    const double closing = -dot(offset, travel);
    const double travel_squared = dot(travel, travel);
    if (closing <= 0) return 0;
    return closing >= travel_squared ? 1 : closing / travel_squared;
  }

  [[nodiscard]] SCREE_INLINE bool comes_within(double slack) const {
    const double most = square(touching * (1 + 1e-12) + slack);
    if (dot(offset, offset) <= most) return true;
    const Vec3d nearest = offset + travel * nearest_moment();
    return dot(nearest, nearest) <= most;
  }

  [[nodiscard]] SCREE_INLINE SeparatingPlane at_start() const {
    const double distance = length(offset);
    if (distance == 0) return {{0, 0, 1}, -touching};
    return {offset * (1 / distance), distance - touching};
  }

  /// The plane is that of the moment when they meet, or pass. The one at the start would give a
  /// fast glancing blow the wrong direction, and deflect spheres that miss each other.
  [[nodiscard]] SCREE_INLINE SeparatingPlane separation() const {
    const SeparatingPlane start = at_start();
    constexpr double negligible_turn = 2e-3;
    if (dot(travel, travel) < square(negligible_turn * touching)) return start;
    double moment = nearest_moment();
    if (start.gap <= 0 || moment == 0) return start;

    const double closing = -dot(offset, travel);
    const double clearance = start.gap * (start.gap + 2 * touching);
    const double discriminant = closing * closing - dot(travel, travel) * clearance;
    if (discriminant > 0) moment = min(moment, clearance / (closing + root(discriminant)));
    const Vec3d then = offset + travel * moment;
    const Vec3d normal = then * (1 / length(then));
    return {normal, max(dot(normal, offset) - touching, 1e-16 * touching)};
  }
};

SCREE_INLINE Flyby flyby(const Sphere& a, const Sphere& b, double step) {
  return {a.centre - b.centre, to_double(a.velocity - b.velocity) * step, a.radius + b.radius};
}

}  // namespace scree
