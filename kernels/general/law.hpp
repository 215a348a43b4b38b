// What a sweep does at a general contact, beyond the law of contact_law.hpp.
//
// A grain's row holds its angular velocity × its radius, so its lever is the arm ÷ that radius. A
// named body's radius counts as 1 m.
#pragma once

#include "kernels/bodies/shared_body.hpp"
#include "kernels/solve/contact_law.hpp"

namespace scree {

struct alignas(16) Levers {
  Constraint<float> constraint;
  Vec3f a;
  float cohesion;  ///< the impulse with which it may pull
  Vec3f b;
  float overlap;  ///< ÷ the step

  [[nodiscard]] SCREE_INLINE Vec3f velocity(const Row& row_a, const Row& row_b) const {
    return (row_a.linear + cross(row_a.spin, a)) - (row_b.linear + cross(row_b.spin, b));
  }
};

/// Resistance to rolling and spinning. Its velocity is the relative angular velocity × the reduced
/// radius, and its impulse the torque ÷ that radius, so that they are measured like any other.
struct alignas(16) Turning {
  Vec3f bias;
  float step;
  float ratio_a;  ///< the reduced radius ÷ that of each end
  float ratio_b;
  float rolling;
  float spinning;

  [[nodiscard]] SCREE_INLINE Vec3f velocity(const Row& row_a, const Row& row_b) const {
    return row_a.spin * ratio_a - row_b.spin * ratio_b;
  }

  /// One step against the velocity, and the projection onto what `load` allows.
  [[nodiscard]] SCREE_INLINE Vec3f improved(const Vec3f& trial, const Vec3f& velocity,
                                            const Vec3f& normal, float load,
                                            const Sweep& sweep) const {
    const Vec3f wanted = trial - velocity * (step * sweep.step_factor);
    const float about_normal = dot(wanted, normal);
    const Vec3f across = wanted - normal * about_normal;
    const float share = share_within(rolling * load, root(dot(across, across) + 1e-30F));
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
