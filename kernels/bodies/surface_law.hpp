// The contact parameters of a pair of materials.
#pragma once

#include "kernels/math/scalar.hpp"

namespace scree {

/// The default range of cohesion, as a fraction of the smaller body's radius.
inline constexpr float usual_cohesion_range = 0.01F;

/// A capillary bridge with surface tension γ and contact angle θ. All zero between dry surfaces.
struct LiquidBridge {
  double tension = 0;           ///< N/m: 2π γ cos θ
  double per_volume = 0;        ///< 1 ÷ its volume V
  double rupture_distance = 0;  ///< m: Lian's (1 + θ / 2) ∛V

  bool operator==(const LiquidBridge&) const = default;
};

struct SurfaceLaw {
  double friction = 0;
  double restitution = 0;
  double rolling_friction = 0;  ///< the largest torque ÷ (normal force × reduced radius)
  double spinning_friction = 0;
  double cohesion_force = 0;  ///< N
  double cohesion_range = 0;  ///< m; 0 for the default
  // Parameters of the Hertz-Mindlin law: see kernels/solve/hertz.hpp.
  double modulus = 0;        ///< Pa: E*, or 0 if both surfaces are rigid
  double shear_ratio = 0;    ///< 4 G* / E*
  double damping_ratio = 0;  ///< ζ, which gives the restitution
  LiquidBridge bridge;

  [[nodiscard]] SCREE_INLINE bool resists_turning() const {
    return rolling_friction > 0 || spinning_friction > 0;
  }
};

/// The gap at which cohesion ends. `given` is a law's `cohesion_range`.
template <class Real>
SCREE_INLINE Real cohesion_range_of(Real given, Real smaller_radius) {
  return given > 0 ? given : smaller_radius * usual_cohesion_range;
}

}  // namespace scree
