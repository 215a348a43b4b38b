// The motion that most grains share. The neighbour list moves with it, so that a bed which is
// carried, shaken or dropped as a whole keeps its list.
#pragma once

#include "kernels/bodies/rules.hpp"
#include "kernels/math/fixed_point.hpp"

namespace scree {

/// Sums for a weighted mean of velocities, in fixed point so that their order cannot matter.
struct DriftSums {
  Vec3<std::uint64_t> changes;
  std::uint64_t weights = 0;
};

SCREE_INLINE DriftSums combine(const DriftSums& a, const DriftSums& b) {
  return {a.changes + b.changes, a.weights + b.weights};
}

/// The moving frame of the neighbour list. Its velocity tracks the geometric median of the grains'
/// velocities, by one Weiszfeld iteration in each time step: a mean that weights each grain by the
/// inverse of its difference from the last result. With a plain mean, a few fast grains would drag
/// the frame away from a bed at rest.
struct Drift {
  Vec3d velocity;
  Vec3d offset;  ///< how far it has gone since the list was rebuilt

  /// One grain's term of the sums.
  [[nodiscard]] SCREE_INLINE DriftSums term(const Rules& rules, const Vec3d& grain_velocity) const {
    const Vec3d change = grain_velocity - velocity;
    const double weight = quanta / (small_speed(rules) + taxicab_length(change));
    return {{to_fixed(change.x * weight), to_fixed(change.y * weight), to_fixed(change.z * weight)},
            to_fixed(small_speed(rules) * weight) + 1};
  }

  /// Updates the velocity from the sums, and advances the offset by `time`.
  void follow(const Rules& rules, const DriftSums& sums, double time) {
    if (sums.weights == 0) return;
    const Vec3d changes{from_fixed(sums.changes.x), from_fixed(sums.changes.y),
                        from_fixed(sums.changes.z)};
    velocity += changes * (small_speed(rules) / from_fixed(sums.weights));
    offset += velocity * time;
  }

 private:
  static constexpr double quanta = 0x1p28;

  /// Grains whose velocity differs from the frame's by less than this have about equal weights.
  SCREE_INLINE static double small_speed(const Rules& rules) {
    return rules.min_radius * (0.01 / rules.step);
  }
};

}  // namespace scree
