// What a sweep does at a general contact, beyond the law of contact_law.hpp.
//
// A grain's row holds its angular velocity × its radius, so its lever is the arm ÷ that radius. A
// named body's radius counts as 1 m.
#pragma once

#include "kernels/bodies/shared_body.hpp"
#include "kernels/device/span.hpp"
#include "kernels/solve/contact_law.hpp"

namespace scree {

/// The rows of the spheres, and then those of the named bodies.
struct BodyRows {
  Span<const Row> rows;
  Span<const Row> named_rows;
  Index sphere_count = 0;

  SCREE_INLINE const Row& operator[](Index i) const {
    return i < sphere_count ? rows[i] : named_rows[i - sphere_count];
  }
};

/// A Row for each lane.
template <class Real>
struct RowLanes {
  Vec3<Real> linear;
  Vec3<Real> spin;
};

template <class Real>
struct Levers {
  Constraint<Real> constraint;
  Vec3<Real> a;
  Real cohesion;  ///< the impulse with which it may pull
  Vec3<Real> b;
  Real overlap;  ///< ÷ the step

  [[nodiscard]] SCREE_INLINE Vec3<Real> velocity(const auto& row_a, const auto& row_b) const {
    return (row_a.linear + cross(row_a.spin, a)) - (row_b.linear + cross(row_b.spin, b));
  }
};

/// Resistance to rolling and spinning. Its velocity is the relative angular velocity × the reduced
/// radius, and its impulse the torque ÷ that radius, so that they are measured like any other.
template <class Real>
struct Turning {
  Vec3<Real> bias;
  Real step;
  Real ratio_a;  ///< the reduced radius ÷ that of each end
  Real ratio_b;
  Real rolling;
  Real spinning;

  [[nodiscard]] SCREE_INLINE Vec3<Real> velocity(const auto& row_a, const auto& row_b) const {
    return row_a.spin * ratio_a - row_b.spin * ratio_b;
  }

  /// One step against the velocity, and the projection onto what `load` allows.
  [[nodiscard]] SCREE_INLINE Vec3<Real> improved(const Vec3<Real>& trial,
                                                 const Vec3<Real>& velocity,
                                                 const Vec3<Real>& normal, Real load,
                                                 const Sweep& sweep) const {
    const Vec3<Real> wanted = trial - velocity * (step * sweep.step_factor);
    const Real about_normal = dot(wanted, normal);
    const Vec3<Real> across = wanted - normal * about_normal;
    const Real share = share_within(rolling * load, root(dot(across, across) + 1e-30F));
    return normal * clamp(about_normal, -spinning * load, spinning * load) + across * share;
  }
};

/// How a grain's row answers an impulse, and a moment ÷ its radius.
struct Yield {
  Vec3<Vec3f> spin;  ///< rows of a matrix
  float linear;

  [[nodiscard]] SCREE_INLINE Mobility mobility() const {
    return {{linear, linear, linear}, {to_double(spin.x), to_double(spin.y), to_double(spin.z)}};
  }
};

}  // namespace scree
