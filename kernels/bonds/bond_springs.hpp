// The springs of bonds from one step to the next.
//
// A bond is Timoshenko's beam. Each of its four springs has a force F as the step begins, and
// exerts F − k λ u during it, where u is the step's velocity. The lead λ is θ h + β: θ is as in
// kernels/solve/hertz.hpp, and β damps. What was exerted, less k (h − λ) u, is the next step's F.
// So the last impulse and that one time are all the history that a bond needs.
#pragma once

#include "kernels/contacts/contacts.hpp"
#include "kernels/solve/contact_arrays.hpp"

namespace scree {

/// Of a force or of a moment. Stiffnesses are × the kick, so that they give impulses.
struct SpringPair {
  float along = 0;
  float across = 0;
  Vec3f velocity;  ///< in the last step
  Vec3f last;      ///< that step's impulse, turned with the bond

  [[nodiscard]] SCREE_INLINE Vec3f impulse_for(const Vec3f& way, const Vec3f& normal) const {
    return way * across + normal * ((along - across) * dot(way, normal));
  }
};

/// What a step knows of a bond, besides what the sweeps read.
struct BondSprings {
  SpringPair of_force;
  SpringPair of_moment;
  Vec3f spin;           ///< rad/s: the mean of the two spheres'
  float frequency = 0;  ///< rad/s: of its stretching, if the two were alone
  Bond bond;            ///< as the last step left it, and then as this one will

  /// The square of (a bound on its frequencies among its neighbours × the step).
  [[nodiscard]] SCREE_INLINE float phase_squared(const Constraint<float>& frame, float turning_step,
                                                 float step) const {
    const float of_motion = max(of_force.along, of_force.across * tangent_mobility) / frame.step;
    return 3 * step * max(of_motion, max(of_moment.along, of_moment.across) / turning_step);
  }
};

/// What the kernels of a set of bonds work on.
struct BondSlots {
  ContactArrays arrays;
  Span<BondSprings> springs;
  float step;  ///< s

  [[nodiscard]] SCREE_INLINE float phase_squared(Index slot) const {
    return springs[slot].phase_squared(arrays.constraints.get(slot), arrays.turnings.get(slot).step,
                                       step);
  }
  [[nodiscard]] SCREE_INLINE bool fails(Index slot) const {
    return is_failing(arrays.beams.get(slot), arrays.constraints.get(slot),
                      arrays.impulses.get(slot).impulse, arrays.torques.get(slot).impulse);
  }
};

}  // namespace scree
