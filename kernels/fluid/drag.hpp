// Buoyancy and drag on a sphere in a fluid. docs/how-to/fluid.md has the formulas and sources.
#pragma once

#include "kernels/math/exponential.hpp"
#include "kernels/math/vec3.hpp"

namespace scree {

/// A body in a fluid, taken as a sphere of equal volume.
struct Immersion {
  double radius = 0;
  double density_ratio = 0;  ///< the fluid's ÷ its own
  double wet_share = 0;      ///< the immersed fraction of its volume
  double voidage = 1;        ///< the fluid fraction of the space around it
  Vec3d slip;                ///< the fluid's velocity less its own
};

/// The effect of buoyancy and drag on a body.
struct FluidAction {
  Vec3d acceleration;
  double damping = 0;  ///< 1/s: the fall of the acceleration for each m/s that the body gains
  double bobbing = 0;  ///< rad/s: a bound on its frequency of bobbing at a free surface

  /// s: the longest step for which an explicit force resolves both the damping and the bobbing.
  [[nodiscard]] SCREE_INLINE double longest_step() const { return 0.5 / max(damping, bobbing); }

  /// The total acceleration, with `others` from gravity and the like. A kick longer than 1 ÷
  /// `damping` would overshoot the terminal velocity, so it is limited to one Newton step towards
  /// it.
  [[nodiscard]] SCREE_INLINE Vec3d together_with(const Vec3d& others, double kick) const {
    return (others + acceleration) / max(damping * kick, 1.0);
  }
};

/// `viscosity` is the kinematic one.
SCREE_INLINE FluidAction fluid_action(const Immersion& body, double viscosity,
                                      const Vec3d& gravity) {
  const double reynolds = clamp(2 * body.radius * length(body.slip) / viscosity, 1e-12, 1e12);
  const double log_reynolds = log_of_one_plus(reynolds - 1);
  // Brown and Lawler's drag is Stokes's × (1 + viscous + inertial).
  const double viscous = 0.15 * exponential(0.681 * log_reynolds);
  const double inertial = 0.407 / 24 * square(reynolds) / (reynolds + 8710);
  // Di Felice's ε^−χ, and one more 1/ε for the gradient of pressure that the drag causes.
  constexpr double log_of_ten = 2.302585092994046;
  const double chi = 3.7 - 0.65 * exponential(-square(1.5 - log_reynolds / log_of_ten) / 2);
  const double hindrance = exponential(-(chi + 1) * log_of_one_plus(body.voidage - 1));

  const double displaced = body.wet_share * body.density_ratio;
  const double stokes = 4.5 * displaced * viscosity / square(body.radius) * hindrance;
  return {body.slip * (stokes * (1 + viscous + inertial)) - gravity * displaced,
          stokes * (1 + 1.681 * viscous + 3 * inertial),
          root(0.75 * body.density_ratio * length(gravity) / body.radius)};
}

}  // namespace scree
