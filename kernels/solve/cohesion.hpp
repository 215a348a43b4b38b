// Cohesion: two bodies that have touched hold each other with a constant force F, until their gap
// passes a range δ. So it takes the work F δ to part them, whatever the step. A liquid bridge is
// alike, but its force falls with the gap.
#pragma once

#include "kernels/math/select.hpp"

namespace scree {

/// That of a liquid bridge of the volume V across the gap s: F₀ / (1 + 1.05 ŝ + 2.5 ŝ²), with
/// ŝ = s √(R / V). It is the closed form of Willett and others, "Capillary Bridges between Two
/// Spherical Bodies". R is twice the reduced radius, as in Derjaguin's approximation.
template <class Real>
struct WillettForce {
  Real in_touch;  ///< F₀ = 2π R γ cos θ
  Real per_gap;   ///< √(R / V)

  [[nodiscard]] SCREE_INLINE Real at(Real gap) const {
    const Real scaled = gap * per_gap;
    return in_touch / (1 + scaled * (1.05F + 2.5F * scaled));
  }

  /// Its integral, by Gauss's rule with three points.
  [[nodiscard]] SCREE_INLINE Real work_between(Real near, Real far) const {
    const Real middle = (near + far) / 2;
    const Real aside = 0.38729833F * (far - near);
    return (far - near) * (8 * at(middle) + 5 * (at(middle - aside) + at(middle + aside))) / 18;
  }
};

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

  /// A bridge forms only on touch, and lasts until the gap passes its `rupture_distance`.
  template <class Mask>
  SCREE_INLINE static Cohesion of_bridge(const WillettForce<Real>& force, Real rupture_distance,
                                         Real gap, Real parting, const Mask& was_loaded,
                                         float kick) {
    const auto is_joined =
        gap <= rupture_distance && (was_loaded || gap <= 1e-3F * rupture_distance);
    const Real span = is_joined ? max(gap, Real{}) : Real{};
    const Cohesion joined{force.at(span) * kick, force.work_between(span, rupture_distance)};
    return {is_joined ? joined.pull_at(parting) : Real{}, joined.work};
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
