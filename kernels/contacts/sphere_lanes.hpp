// Pairs of spheres in lanes of floats.
#pragma once

#include "kernels/detect/pair.hpp"
#include "kernels/detect/sphere_pair.hpp"
#include "kernels/device/lanes.hpp"

namespace scree {

/// The position of sphere a relative to sphere b. It is computed in doubles and then rounded, so
/// that a small gap keeps its digits. Lengths are divided by the time step, to give speeds.
template <class Real>
struct PairGeometry {
  Vec3<Real> offset;
  Real touching;   ///< the sum of their radii
  Real clearance;  ///< offset² − touching²
};

/// `offset` and `radii` are doubles, or batches of them.
template <class Double>
SCREE_INLINE PairGeometry<Double> pair_geometry(const Vec3<Double>& offset, Double radii,
                                                double per_step) {
  return {offset * per_step, radii * per_step,
          (dot(offset, offset) - radii * radii) * (per_step * per_step)};
}

/// The relative position and motion of two spheres.
template <class Real>
struct SpherePair {
  PairGeometry<Real> geometry;
  Vec3<Real> velocity;  ///< a's minus b's
  Vec3<Real> spin;      ///< the sum of their spins
  Real envelope;        ///< m: the sum of their envelope widths

  /// The relative velocity that a periodic cell adds, if it deforms by `strain` in the step.
  [[nodiscard]] SCREE_INLINE Vec3<Real> flow(const Triangular<float>& strain) const {
    return strain * geometry.offset;
  }
  [[nodiscard]] SCREE_INLINE RelativePath<Real> path() const {
    return {geometry.offset, velocity, geometry.touching};
  }
  [[nodiscard]] SCREE_INLINE PlaneBetween<Real> at_start() const {
    return {path().at_start().normal,
            geometry.clearance / (length(geometry.offset) + geometry.touching)};
  }
};

/// The two ends of the contact in each lane.
template <class Real>
struct EndLanes {
  Index a[Lanes<Real>::count];
  Index b[Lanes<Real>::count];
};

/// The radius of the row in each lane. A named body's counts as 1 m.
template <class Real>
SCREE_INLINE Real radii(Span<const Sphere> spheres, const Index* rows) {
  const auto of_lane = [&](Index lane) SCREE_INLINE_LAMBDA {
    return Single<float>{rows[lane] < spheres.size ? static_cast<float>(spheres[rows[lane]].radius)
                                                   : 1};
  };
  return Lanes<Real>::template collect<Single>(of_lane).value;
}

/// Gathers spheres into lanes. The SIMD specialisation is in kernels/simd/gathers.hpp.
template <class Real>
struct SphereAccess;

template <>
struct SphereAccess<float> {
  SCREE_INLINE static SpherePair<float> gather(Span<const Sphere> spheres,
                                               const EndLanes<float>& ends, double per_step) {
    const Sphere a = spheres[ends.a[0]];
    const Sphere b = spheres[ends.b[0]];
    const PairGeometry<double> exact =
        pair_geometry(a.centre - b.centre, a.radius + b.radius, per_step);
    return {{to_float(exact.offset), static_cast<float>(exact.touching),
             static_cast<float>(exact.clearance)},
            a.velocity - b.velocity,
            a.spin + b.spin,
            a.envelope + b.envelope};
  }

  SCREE_INLINE static Vec3f spins(Span<const Sphere> spheres, const Index* rows) {
    return spheres[rows[0]].spin;
  }
};

}  // namespace scree
