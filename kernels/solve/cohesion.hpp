// Cohesion: two bodies that have touched hold each other with a constant force F, until their gap
// passes a range δ. So it takes the work F δ to part them, whatever the step. A liquid bridge is
// alike, but its force falls with the gap.
#pragma once

#include "kernels/math/select.hpp"

namespace scree {

/// The force of a liquid bridge of volume V across the gap s: F₀ / (1 + 1.05 ŝ + 2.5 ŝ²), with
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

  /// The integral of the force between two gaps, by three-point Gauss quadrature.
  [[nodiscard]] SCREE_INLINE Real work_between(Real near, Real far) const {
    const Real middle = (near + far) / 2;
    const Real aside = 0.38729833F * (far - near);
    return (far - near) * (8 * at(middle) + 5 * (at(middle - aside) + at(middle + aside))) / 18;
  }
};

/// The cohesion of one contact in one step.
template <class Real>
struct Cohesion {
  Real pull;  ///< the impulse with which the contact may pull in this step
  Real work;  ///< the work still needed to part the two bodies

  /// Dry cohesion. `gap` and `range` are in m. `parting` is the last step's normal speed, and
  /// `inverse_mass` is along the normal too. Two bodies within range are joined if their contact
  /// had an impulse in the last step, or if they hardly move against each other.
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

  /// The pull at this speed of parting. It is reduced if the bodies leave the range within the
  /// step.
  [[nodiscard]] SCREE_INLINE Real pull_at(Real parting) const {
    return pull * parting > work ? work / parting : pull;
  }

  /// The effective restitution, once the rebound has done `work`. A compression of this impulse and
  /// speed takes the energy `impulse × speed / 2`, of which the restitution e returns e².
  [[nodiscard]] SCREE_INLINE Real reduced_restitution(Real restitution, Real impulse,
                                                      Real speed) const {
    const Real energy = impulse * speed / 2;
    const Real left = square(restitution) * energy - work;
    return work > 0 ? (left > 0 ? root(left / energy) : Real{}) : restitution;
  }
};

}  // namespace scree
