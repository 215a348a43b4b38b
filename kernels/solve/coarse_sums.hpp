// What the coarse correction needs of the contacts, and what it does to them.
//
// The correction scales each impulse γ by 1 + p, where p is the mean of a smooth field at the two
// grains. If a is at x and b at x + 2 d, the load on a then changes by p(x) γ + γ (d · ∇p). So a
// grain's response to any such field follows from the sums of γ and of γ dᵀ over its contacts,
// which two sweeps add up.
#pragma once

#include "kernels/solve/contact_arrays.hpp"

namespace scree {

/// The sums over each row's contacts.
struct CoarseSums {
  /// `linear` is Σ γ. `spin.x` is its share of −Σ γ · r, with r the contacts' natural residuals,
  /// and `spin.y` that of γᵀ W γ for the part of the Delassus operator W that named bodies and
  /// springs make.
  Span<const Row> forces;
  /// The symmetric part of Σ γ dᵀ: `linear` has xx, yy and zz, and `spin` xy, yz and zx.
  Span<const Row> stresses;
};

/// Computes those sums in two sweeps. It has the interface of a ContactSweep.
struct CoarseSweep {
  static constexpr bool has_impulses = false;

  ContactArrays arrays;
  Sweep sweep;
  Span<const Sphere> spheres;
  Span<const Row> rows;  ///< in the first sweep, the velocity changes due to the trial impulses

  template <class Real>
  [[nodiscard]] SCREE_INLINE RowPair<Real> loads(Index slot) const {
    const EndLanes<Real> ends = RowAccess<Real>::ends(arrays.slots, slot);
    const auto of_lane = [&](Index lane) SCREE_INLINE_LAMBDA {
      return Single<float>{ends.b[lane] < spheres.size ? 0.0F : 1.0F};
    };
    const Real on_named =
        arrays.levers.empty() ? Real{} : Lanes<Real>::template collect<Single>(of_lane).value;
    if (sweep.action == Sweep::Action::sum_forces) return forces(slot, on_named);
    const RowLanes<Real> both = stresses(slot, ends, (1 - on_named) / 2);
    return {both, both};
  }

 private:
  template <class Real>
  [[nodiscard]] SCREE_INLINE RowPair<Real> forces(Index slot, Real on_named) const {
    const RowPair<Real> moved = RowAccess<Real>::both(rows, arrays.slots, slot);
    RowLanes<Real> on_a;
    for (Index k = 0; k < arrays.points; ++k) {
      const Index i = arrays.point(slot, k);
      const Constraint<Real> contact = arrays.constraints.template get<Real>(i);
      const Vec3<Real> impulse = arrays.impulses.template get<Real>(i).trial;
      const Vec3<Real> pressing = arrays.pressing(i, contact.normal);
      Vec3<Real> velocity = contact.bias + arrays.velocity(i, contact.normal, moved);
      const Real share = (1 + on_named) / 2;
      if (!arrays.compliances.empty()) {
        const Compliance<Real> compliance = arrays.compliances.template get<Real>(i);
        velocity = compliance.applied(contact, pressing, velocity);
        on_a.spin.y +=
            share * dot(impulse, compliance.applied(contact, impulse, {}) + compliance.rest);
      }
      const Vec3<Real> change = projected(contact, pressing, velocity) - pressing;
      const Real along = dot(impulse, contact.normal) * dot(change, contact.normal);
      const Real gain = along + (dot(impulse, change) - along) * tangent_mobility;
      const Vec3<Real> of_b = arrays.velocity(i, contact.normal, RowPair<Real>{{}, moved.b});
      on_a.linear += impulse;
      on_a.spin.x += share * gain / contact.step;
      on_a.spin.y += magnitude(dot(impulse, of_b)) * on_named;
    }
    return {on_a, {-on_a.linear, on_a.spin}};
  }

  template <class Real>
  [[nodiscard]] SCREE_INLINE Vec3<Real> projected(const Constraint<Real>& contact,
                                                  const Vec3<Real>& impulse,
                                                  const Vec3<Real>& velocity) const {
    using enum FrictionModel;
    if (sweep.model == none) return improved<none>(contact, impulse, velocity, sweep).whole;
    if (sweep.model == relaxed) return improved<relaxed>(contact, impulse, velocity, sweep).whole;
    return improved<coulomb>(contact, impulse, velocity, sweep).whole;
  }

  /// A slot's term of Σ γ dᵀ, where d is `share` × the vector between the centres.
  template <class Real>
  [[nodiscard]] SCREE_INLINE RowLanes<Real> stresses(Index slot, const EndLanes<Real>& ends,
                                                     Real share) const {
    const Real of_a = radii<Real>(spheres, ends.a) * share;
    const Real of_b = radii<Real>(spheres, ends.b) * share;
    RowLanes<Real> sum;
    for (Index k = 0; k < arrays.points; ++k) {
      const Index i = arrays.point(slot, k);
      const LeverArms<Real> levers = arrays.template levers_of<Real>(i);
      const Vec3<Real> d = levers.a * of_a - levers.b * of_b;
      const Vec3<Real> f = arrays.impulses.template get<Real>(i).trial;
      sum.linear += scale(f, d);
      sum.spin += (scale(f, {d.y, d.z, d.x}) + scale(d, {f.y, f.z, f.x})) * (Real{} + 0.5F);
    }
    return sum;
  }
};

/// Zero cannot be scaled. So in a run's first solve, each touching contact with no impulse gets
/// about the weight of one grain, × the squared cosine between its normal and gravity.
struct SeedImpulses {
  Vec3f fall;  ///< the velocity that gravity adds
  ContactArrays arrays;

  SCREE_INLINE void operator()(Index i) const {
    const Constraint<float> contact = arrays.constraints.get(i);
    const float speed = length(fall);
    if (!(arrays.gaps.get(i).value < speed && arrays.impulses.get(i).trial == Vec3f{})) return;
    const Vec3f seed = contact.normal * (contact.step * square(dot(fall, contact.normal)) / speed);
    arrays.impulses.set(i, Iterate<float>{seed, seed});
  }
};

/// Scales the impulses by 1 + p. One that is in its cone stays there.
struct ScaleByRows {
  Span<const float> changes;  ///< p at each grain; a contact with a named body uses its grain's
  ContactArrays arrays;

  template <class Real = float>
  SCREE_INLINE void operator()(Index slot) const {
    const EndLanes<Real> ends = RowAccess<Real>::ends(arrays.slots, slot);
    const auto of_lane = [&](Index lane) SCREE_INLINE_LAMBDA {
      const float of_a = ends.a[lane] < changes.size ? changes[ends.a[lane]] : 0;
      return Single<float>{ends.b[lane] < changes.size ? (of_a + changes[ends.b[lane]]) / 2 : of_a};
    };
    const Real factor = 1 + Lanes<Real>::template collect<Single>(of_lane).value;
    const auto scale_in = [&](const Packed<Iterate>& iterates, Index i) SCREE_INLINE_LAMBDA {
      const Vec3<Real> scaled = iterates.template get<Real>(i).trial * factor;
      iterates.set(i, Iterate<Real>{scaled, scaled});
    };
    for (Index k = 0; k < arrays.points; ++k) {
      scale_in(arrays.impulses, arrays.point(slot, k));
      if (!arrays.torques.empty()) scale_in(arrays.torques, arrays.point(slot, k));
    }
  }
};

}  // namespace scree
