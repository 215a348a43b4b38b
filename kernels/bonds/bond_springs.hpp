// The springs of bonds from one step to the next.
//
// A bond is Timoshenko's beam. Each of its four springs is compressed by d as a step begins, and
// exerts k (d − λ u) during it, where u is the step's velocity. The lead λ is θ h + β: θ is as in
// kernels/solve/hertz.hpp, and β damps. Then d becomes d − h u, and turns with the bond. So what
// one solve leaves undone is made up for in the next.
#pragma once

#include "kernels/contacts/contacts.hpp"
#include "kernels/solve/contact_arrays.hpp"

namespace scree {

/// Of a force or of a moment. Stiffnesses are × the kick, so that they give impulses.
struct SpringPair {
  float along = 0;
  float across = 0;
  Vec3f last;  ///< the last step's impulse, turned with the bond

  [[nodiscard]] SCREE_INLINE Vec3f impulse_for(const Vec3f& way, const Vec3f& normal) const {
    return way * across + normal * ((along - across) * dot(way, normal));
  }
  [[nodiscard]] SCREE_INLINE Vec3f way_for(const Vec3f& impulse, const Vec3f& normal) const {
    return SpringPair{1 / along, 1 / across}.impulse_for(impulse, normal);
  }
};

/// What a step knows of a bond, besides what the sweeps read.
struct BondSprings {
  SpringPair of_force;
  SpringPair of_moment;
  Vec3f turn;           ///< rad: the mean of the two spheres', in the last step
  float frequency = 0;  ///< rad/s: of its stretching, if the two were alone
  float lead = 0;       ///< s
  Bond bond;            ///< as the last step left it, and then as this one does
};

/// What the kernels of a set of bonds work on.
struct BondSlots {
  ContactArrays arrays;
  Span<BondSprings> springs;
  float step;  ///< s

  /// The square of (a bound on a bond's frequencies among its neighbours × the step).
  [[nodiscard]] SCREE_INLINE float phase_squared(Index slot) const {
    const SpringPair& force = springs[slot].of_force;
    const SpringPair& moment = springs[slot].of_moment;
    return 3 * step *
           max(max(force.along, force.across * tangent_mobility) /
                   arrays.constraints.get(slot).step,
               max(moment.along, moment.across) / arrays.turnings.get(slot).step);
  }
  [[nodiscard]] SCREE_INLINE bool fails(Index slot) const {
    return is_failing(arrays.beams.get(slot), arrays.constraints.get(slot),
                      arrays.impulses.get(slot).impulse, arrays.torques.get(slot).impulse);
  }
};

}  // namespace scree
