// When, and how fast, a contact point closes within a step.
//
// Each body's path is a parabola, with a velocity jump at each impact that it has had so far. A
// jump Δv at the fraction s of the step h moves the body by only (1 − s) h Δv. So the path is that
// of a body which had the new velocity all along, but started at an offset of h × its *lag*, −s Δv.
// Lengths are divided by h throughout.
#pragma once

#include "kernels/solve/contact_arrays.hpp"

namespace scree {

/// The summed velocity jumps and lags of the step's impacts, by row. Empty before the first impact.
struct VelocityJumps {
  Span<const Row> changes;  ///< of velocity
  Span<const Row> lags;
};

/// The velocity jumps and lags of a slot's two ends.
template <class Real>
struct EndJumps {
  RowPair<Real> changes;
  RowPair<Real> lags;

  SCREE_INLINE static EndJumps of(const VelocityJumps& jumps, const Slots& slots, Index slot) {
    if (jumps.changes.size == 0) return {};
    return {RowAccess<Real>::both(jumps.changes, slots, slot),
            RowAccess<Real>::both(jumps.lags, slots, slot)};
  }
};

/// The normal motion of a contact point. Its gap at the fraction τ of the step is
/// `gap + rate τ + gain τ² / 2`.
template <class Real>
struct Approach {
  Vec3<Real> velocity;  ///< of a's surface relative to b's, as in the velocity pass
  Real gap;
  Real rate;
  Real gain;

  SCREE_INLINE static Approach of(const ContactArrays& arrays, const Stabilisation& stabilisation,
                                  Index i, const EndJumps<Real>& jumps) {
    const Constraint<Real> contact = arrays.constraints.template get<Real>(i);
    const Real gap = arrays.gaps.template get<Real>(i).value;
    const Forcing<Real> forcing =
        arrays.forcings.empty() ? Forcing<Real>{} : arrays.forcings.template get<Real>(i);
    const Vec3<Real> velocity = contact.bias - contact.normal * stabilisation.allowance(gap) +
                                arrays.velocity(i, contact.normal, jumps.changes);
    return {velocity,
            max(gap, Real{}) + dot(contact.normal, arrays.velocity(i, contact.normal, jumps.lags)),
            dot(contact.normal, velocity) - forcing.excess, forcing.gain};
  }

  [[nodiscard]] SCREE_INLINE auto closes() const {
    return gap + rate + gain / 2 < 0 && (gap > 0 || rate < 0);
  }
  /// The speed at which the surfaces meet, if the contact closes.
  [[nodiscard]] SCREE_INLINE Real speed() const {
    return root(max(rate * rate - 2 * gain * max(gap, Real{}), Real{}));
  }
  /// The fraction of the step at which they meet, or else at which they parted.
  [[nodiscard]] SCREE_INLINE Real time() const {
    const Real root = closes() ? 2 * gap / (speed() - rate) : -gap / rate;
    return root > 0 ? min(root, Real{} + 1) : Real{};
  }
};

/// Adds the velocity jumps and lags of the step's impacts to the contacts, for the velocity pass.
struct ApplyJumps {
  VelocityJumps jumps;
  ContactArrays arrays;

  template <class Real = float>
  SCREE_INLINE void operator()(Index slot) const {
    const EndJumps<Real> ends = EndJumps<Real>::of(jumps, arrays.slots, slot);
    for (Index k = 0; k < arrays.points; ++k) {
      const Index i = arrays.point(slot, k);
      Constraint<Real> contact = arrays.constraints.template get<Real>(i);
      const Vec3<Real>& normal = contact.normal;
      const Real gap = arrays.gaps.template get<Real>(i).value;
      contact.bias += arrays.velocity(i, normal, ends.changes);
      // Lags must not push bodies apart. Any overlap they leave goes to the position correction.
      const Real lag = dot(normal, arrays.velocity(i, normal, ends.lags));
      const Real allowed = max(lag, min(-dot(normal, contact.bias), -max(gap, Real{})));
      contact.bias += normal * allowed;
      arrays.gaps.set(i, Single<Real>{min(gap, Real{}) + (lag - allowed)});
      arrays.constraints.set(i, contact);
      if (!arrays.cohesions.empty()) {
        Cohesion<Real> cohesion = arrays.cohesions.template get<Real>(i);
        cohesion.pull = cohesion.pull_at(dot(normal, arrays.velocity(i, normal, ends.changes)));
        arrays.cohesions.set(i, cohesion);
      }
      if (!arrays.springs.empty()) {
        Spring<Real> spring = arrays.springs.template get<Real>(i);
        spring.velocity += arrays.velocity(i, normal, ends.changes);
        arrays.springs.set(i, spring);
      }
      if (arrays.turnings.empty()) continue;
      TurningConstraint<Real> turning = arrays.turnings.template get<Real>(i);
      turning.bias += turning.velocity(ends.changes);
      arrays.turnings.set(i, turning);
    }
  }
};

}  // namespace scree
