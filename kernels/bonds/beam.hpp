// A bond as the sweeps read it: a short round beam between the centres of two spheres, which takes
// the place of their contact.
//
// With the radius R and the area A, it breaks as in Potyondy and Cundall, "A bonded-particle model
// for rock". N presses the two together, V shears them, M bends the beam and T twists it:
//
//     4 |M| / R − N ≤ σ A        |V| + 2 |T| / R ≤ τ A + μ max(N, 0)
//
// A sweep projects onto these bounds, so no step passes more than the strength. A bond that ends a
// solve at either breaks. Forces are impulses here, and moments are ÷ the reduced radius.
#pragma once

#include "kernels/math/select.hpp"
#include "kernels/solve/contact_law.hpp"

namespace scree {

/// The axial and transverse springs of a bond's force or moment. As in `Compliance`, a sweep uses
/// the velocity (1 − ρ) u + ρ (γ − γ₀) ÷ s, with γ the impulse and s the step length.
template <class Real>
struct BeamSprings {
  Real along;       ///< the axial softness ρ
  Real across;      ///< the transverse softness ρ
  Vec3<Real> rest;  ///< γ₀: the impulse if the velocity u is 0

  struct Parts {
    Real along;
    Vec3<Real> across;
  };

  /// One unprojected update of the impulse `start`, split into axial and transverse parts.
  [[nodiscard]] SCREE_INLINE Parts stepped(const Vec3<Real>& normal, const Vec3<Real>& start,
                                           const Vec3<Real>& trial, const Vec3<Real>& velocity,
                                           Real step, Real step_across, float factor) const {
    const Vec3<Real> excess = trial - rest;
    const Vec3<Real> sideways =
        start - (velocity * ((1 - across) * step_across) + excess * across) * factor;
    return {dot(start - (velocity * ((1 - along) * step) + excess * along) * factor, normal),
            sideways - normal * dot(sideways, normal)};
  }
};

/// The springs and strengths of one bond.
template <class Real>
struct Beam {
  BeamSprings<Real> of_force;
  BeamSprings<Real> of_moment;
  Real reach;     ///< its length ÷ the sum of the radii, which scales both lever arms
  Real tension;   ///< σ A
  Real shear;     ///< τ A
  Real arm;       ///< R / 4; 0 in the position correction, once it has broken
  Real crushing;  ///< the N that shortens it by a tenth, and so breaks it too
  Real unused;

  [[nodiscard]] SCREE_INLINE Real most_shear(Real pressing, Real friction) const {
    return shear + friction * max(pressing, Real{});
  }
};

/// Whether a solved force and moment are at a bound.
SCREE_INLINE bool is_failing(const Beam<float>& beam, const Constraint<float>& frame,
                             const Vec3f& force, const Vec3f& moment) {
  constexpr float nearly = 0.9999F;
  const float pressing = dot(force, frame.normal);
  const float twist = dot(moment, frame.normal);
  const float bending = length(moment - frame.normal * twist) / beam.arm;
  const float shearing =
      length(force - frame.normal * pressing) + magnitude(twist) / (2 * beam.arm);
  return bending >= nearly * (nearly * beam.tension + pressing) ||
         shearing >= nearly * beam.most_shear(pressing, frame.friction) || pressing > beam.crushing;
}

}  // namespace scree
