// The narrow phase for two spheres, in doubles or in lanes of floats.
#pragma once

#include "kernels/detect/envelope.hpp"
#include "kernels/math/select.hpp"

namespace scree {

/// A plane between two bodies, a and b.
template <class Real>
struct PlaneBetween {
  Vec3<Real> normal;  ///< from b towards a
  Real gap;  ///< along the normal, at the start of the step; positive only if they are apart
};

using SeparatingPlane = PlaneBetween<double>;

/// The straight path of one sphere past another, during a step.
template <class Real>
struct RelativePath {
  Vec3<Real> offset;  ///< of a's centre from b's, at the start
  Vec3<Real> travel;  ///< the change of `offset` in the step
  Real touching;      ///< the distance at which they touch

  /// The fraction of the step at which they are nearest.
  [[nodiscard]] SCREE_INLINE Real nearest_moment() const {
    const Real closing = -dot(offset, travel);
    return closing > 0 ? min(closing / dot(travel, travel), Real{} + 1) : Real{};
  }

  [[nodiscard]] SCREE_INLINE auto passes_within(Real distance) const {
    const Vec3<Real> nearest = offset + travel * nearest_moment();
    return dot(nearest, nearest) <= square(distance);
  }

  [[nodiscard]] SCREE_INLINE bool comes_within(double envelope) const {
    const double most = touching * (1 + 1e-12) + envelope;
    return dot(offset, offset) <= square(most) || passes_within(most);
  }

  [[nodiscard]] SCREE_INLINE PlaneBetween<Real> at_start() const {
    const Real distance = length(offset);
    return {where(distance > 0, offset * (1 / distance), {Real{}, Real{}, Real{} + 1}),
            distance - touching};
  }

  /// The contact plane at the moment when the spheres meet or pass. The plane at the `start` would
  /// give a fast glancing impact the wrong direction, and deflect spheres that miss each other.
  [[nodiscard]] SCREE_INLINE PlaneBetween<Real> separation(const PlaneBetween<Real>& start) const {
    constexpr float negligible_turn = 2e-3F;
    const Real closing = -dot(offset, travel);
    const Real travel_squared = dot(travel, travel);
    const auto turns =
        travel_squared >= square(negligible_turn * touching) && start.gap > 0 && closing > 0;
    if (!any_lane(turns)) return start;

    // They meet at the smaller root t of |offset + t travel|² = touching².
    const Real clearance = start.gap * (start.gap + 2 * touching);
    const Real discriminant = closing * closing - travel_squared * clearance;
    const Real meeting = clearance / (closing + root(max(discriminant, Real{})));
    const Real moment = discriminant > 0 ? min(nearest_moment(), meeting) : nearest_moment();
    const Vec3<Real> then = offset + travel * moment;
    const Vec3<Real> normal = then * (1 / length(then));
    // This is normal · offset − touching, without the difference of two large numbers.
    const Vec3<Real> turn = normal - start.normal;
    const Real gap = start.gap - (start.gap + touching) * dot(turn, turn) / 2;
    return {where(turns, normal, start.normal), turns ? max(gap, 1e-16F * touching) : start.gap};
  }

  [[nodiscard]] SCREE_INLINE PlaneBetween<Real> separation() const {
    return separation(at_start());
  }
};

using SpherePath = RelativePath<double>;

SCREE_INLINE SpherePath relative_path(const Sphere& a, const Sphere& b, double step) {
  return {a.centre - b.centre, to_double(a.velocity - b.velocity) * step, a.radius + b.radius};
}

}  // namespace scree
