// Cohesion: two bodies that have touched hold each other with a constant force F, until their gap
// passes a range δ. So it takes the work F δ to part them, whatever the step.
#pragma once

#include "kernels/math/select.hpp"

namespace scree {

template <class Real>
struct Cohesion {
  Real pull;  ///< the impulse with which the contact may pull in this step
  Real work;  ///< that it would still take to part the two

  /// `gap` and `range` are in m. `parting` is the last step's speed along the normal, and
  /// `inverse_mass` is that along it too. Two bodies within range are joined if they exerted
  /// something on each other in the last step, or if they hardly move against each other.
  template <class Mask>
  SCREE_INLINE static Cohesion of(Real force, Real range, Real gap, Real parting, Real inverse_mass,
                                  const Mask& was_loaded, float kick) {
    const Real whole = force * range;
    const auto is_joined =
        gap <= range && (was_loaded || square(parting) <= 0.02F * whole * inverse_mass);
    const Cohesion joined{force * kick, force * (range - max(gap, Real{}))};
    return {is_joined ? joined.pull_at(parting) : Real{}, is_joined ? joined.work : whole};
  }

  /// Bodies that part so fast that they leave the range within the step feel only a part of it.
  [[nodiscard]] SCREE_INLINE Real pull_at(Real parting) const {
    return pull * parting > work ? work / parting : pull;
  }

  /// What is left of a restitution e, once the rebound has done that work. The compression, of this
  /// impulse and speed, has taken the energy `impulse × speed / 2`, and e² of it comes back.
  [[nodiscard]] SCREE_INLINE Real lessened(Real restitution, Real impulse, Real speed) const {
    const Real energy = impulse * speed / 2;
    const Real left = square(restitution) * energy - work;
    return work > 0 ? (left > 0 ? root(left / energy) : Real{}) : restitution;
  }
};

}  // namespace scree
