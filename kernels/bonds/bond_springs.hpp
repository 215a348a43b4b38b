// The springs of bonds from one step to the next.
//
// A bond is a Timoshenko beam. Each of its four springs starts a step with the compression d and
// exerts k (d − λ u) during it, where k is the stiffness and u the step's velocity. The lead is
// λ = θ h + β, with h the step, θ as in kernels/solve/hertz.hpp, and β a damping time. Then d
// becomes d − h u, and rotates with the bond. So the next solve makes up for this one's error.
#pragma once

#include "kernels/contacts/contacts.hpp"
#include "kernels/solve/contact_arrays.hpp"

namespace scree {

/// The axial and transverse stiffness of a force or a moment, × `Rules::kick` to give impulses.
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

/// A bond's data for one step, other than what the sweeps read.
struct BondSprings {
  SpringPair of_force;
  SpringPair of_moment;
  Vec3f turn;           ///< rad: the mean rotation of the two spheres in the last step
  float frequency = 0;  ///< rad/s: the axial frequency of the two spheres in isolation
  float lead = 0;       ///< s: λ
  Bond bond;            ///< as the last step left it, and then as this one does
};

/// What the kernels of a set of bonds work on.
struct BondSlots {
  ContactArrays arrays;
  Span<BondSprings> springs;
  float step;  ///< s

  /// (ω h)², where h is the step and ω a bound on the bond's frequencies among its neighbours.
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
