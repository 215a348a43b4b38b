// The three solves of a step, and what each asks of a contact.
#pragma once

#include "kernels/contacts/contacts.hpp"
#include "kernels/solve/contact_arrays.hpp"

namespace scree {

enum class Pass : std::uint8_t {
  /// Inelastic and warm started. It brings bodies just into touch.
  velocity,
  /// Cold. It sends those that struck each other apart, and changes velocities only.
  restitution,
  /// Position correction: cold and frictionless. Its velocities move the bodies, and are then
  /// forgotten.
  correction,
};

/// Starts an iteration from the `wrenches`, or cold if there are none.
struct LoadImpulses {
  Wrenches<const Vec3f> wrenches;
  ContactArrays arrays;

  template <class Real = float>
  SCREE_INLINE void operator()(Index slot) const {
    load<Real>(slot, wrenches.impulses, arrays.impulses);
    if (!arrays.torques.empty()) load<Real>(slot, wrenches.torques, arrays.torques);
  }

 private:
  template <class Real>
  SCREE_INLINE void load(Index slot, Span<const Vec3f> from, const Packed<Iterate>& to) const {
    for (Index k = 0; k < arrays.points; ++k) {
      Vec3<Real> impulse;
      if (from.size > 0) {
        impulse = Lanes<Real>::template collect<Vec3>([&](Index lane) SCREE_ALWAYS {
          const Index number = arrays.number(slot + lane, k);
          return number == no_index ? Vec3f{} : from[number];
        });
      }
      to.set(arrays.point(slot, k), Iterate<Real>{impulse, impulse});
    }
  }
};

struct StoreImpulses {
  ContactArrays arrays;
  Wrenches<Vec3f> wrenches;

  template <class Real = float>
  SCREE_INLINE void operator()(Index first) const {
    store<Real>(first, arrays.impulses, wrenches.impulses);
    if (!arrays.torques.empty()) store<Real>(first, arrays.torques, wrenches.torques);
  }

 private:
  template <class Real>
  SCREE_INLINE void store(Index first, const Packed<Iterate>& from, Span<Vec3f> to) const {
    for (Index k = 0; k < arrays.points; ++k) {
      for (Index slot = first; slot < first + Lanes<Real>::count; ++slot) {
        const Index number = arrays.number(slot, k);
        if (arrays.slots.sources[slot].is_original() && number != no_index)
          to[number] = from.get(arrays.point(slot, k)).impulse;
      }
    }
  }
};

/// What the later passes need to know of the scene.
struct PassSettings {
  static constexpr float gain = 0.5F;  ///< the share of an overlap that one step removes

  Stabilisation stabilisation;
  float least_impact_speed = 0;  ///< bodies that meet more slowly stay together
  float dead_band = 0;           ///< ÷ the step: overlaps below it stay, so heaps do not creep
};

/// Turns the solved contacts of the velocity pass into those of a later one. `rows` holds the
/// velocity pass's increments.
struct AimPass {
  Pass pass;
  PassSettings settings;
  Span<const Row> rows;
  ContactArrays arrays;
  Wrenches<Vec3f> wrenches;
  Span<std::uint32_t> is_needed;  ///< is raised to 1 by an impact, or by an overlap to remove

  template <class Real = float>
  SCREE_INLINE void operator()(Index slot) const {
    // The restitution pass changes biases and rows. It leaves the correction's bias in the gap.
    const bool is_saved = pass == Pass::correction && !arrays.restitutions.empty();
    const RowPair<Real> ends =
        is_saved ? RowPair<Real>{} : RowAccess<Real>::both(rows, arrays.slots, slot);
    for (Index k = 0; k < arrays.points; ++k) {
      const Index i = arrays.point(slot, k);
      Constraint<Real> contact = arrays.constraints.template get<Real>(i);
      const Real gap = arrays.gaps.template get<Real>(i).value;
      const Vec3<Real> solved = solved_velocity(i, contact, ends);
      const Real correction = is_saved ? gap : correction_bias(contact.normal, solved, gap);
      if (pass == Pass::correction) {
        contact.bias = contact.normal * correction;
        if (any_lane(correction < 0)) atomic_max(is_needed[0], 1);
      } else {
        contact.bias = restitution_bias(slot, k, contact, solved, gap);
        arrays.gaps.set(i, Single<Real>{correction});
        release(i, ends);
      }
      arrays.constraints.set(i, contact);
    }
  }

 private:
  /// With what an open gap allows.
  template <class Real>
  [[nodiscard]] SCREE_INLINE Vec3<Real> solved_velocity(Index i, const Constraint<Real>& contact,
                                                        const RowPair<Real>& ends) const {
    if (!arrays.levers.empty())
      return contact.bias + arrays.levers.template get<Real>(i).velocity(ends);
    return slip<FrictionModel::coulomb>(contact, ends.a.linear - ends.b.linear,
                                        ends.a.spin + ends.b.spin);
  }

  /// Along the normal. It is negative where the step would end with an overlap to remove.
  template <class Real>
  [[nodiscard]] SCREE_INLINE Real correction_bias(const Vec3<Real>& normal,
                                                  const Vec3<Real>& solved, Real gap) const {
    const Real end_gap = dot(normal, solved) - (settings.stabilisation.allowance(gap) - gap);
    return end_gap > 0 ? end_gap : PassSettings::gain * min(end_gap + settings.dead_band, Real{});
  }

  /// A contact that stayed open takes no part: its impact comes in a later step. An impact's
  /// impulse would be a poor warm start, so it is forgotten.
  template <class Real>
  [[nodiscard]] SCREE_INLINE Vec3<Real> restitution_bias(Index slot, Index k,
                                                         const Constraint<Real>& contact,
                                                         const Vec3<Real>& solved, Real gap) const {
    constexpr float out_of_reach = 1e9F;
    const Index i = arrays.point(slot, k);
    const Real pull =
        arrays.cohesions.empty() ? Real{} : arrays.cohesions.template get<Real>(i).value;
    const auto is_loaded =
        dot(arrays.impulses.template get<Real>(i).impulse, contact.normal) > -0.999F * pull;
    const Real allowance = settings.stabilisation.allowance(gap);
    const Real before = dot(contact.bias, contact.normal) - allowance;
    const Real restitution = arrays.restitutions.template get<Real>(i).value;
    const auto is_impact = is_loaded && restitution > 0 && before < -settings.least_impact_speed;
    for (Index lane = 0; any_lane(is_impact) && lane < Lanes<Real>::count; ++lane) {
      if (!Lanes<Real>::is_set(is_impact, lane)) continue;
      atomic_max(is_needed[0], 1);
      if (arrays.slots.sources[slot + lane].is_original())
        wrenches.set(arrays.number(slot + lane, k), {});
    }
    // One that was opening may close again as fast. If it could not, the impacts around it would
    // push against a wall that was not there when they struck, and a lively bed would boil.
    const Real wanted = before > 0 ? before : (is_impact ? restitution * before : Real{});
    return where(is_loaded, solved + contact.normal * (wanted - allowance),
                 contact.normal * out_of_reach);
  }

  /// Cohesion has done its work, and resistance to turning goes on from the solved spins.
  template <class Real>
  SCREE_INLINE void release(Index i, const RowPair<Real>& ends) const {
    if (!arrays.cohesions.empty()) arrays.cohesions.set(i, Single<Real>{});
    if (arrays.turnings.empty()) return;
    Turning<Real> turning = arrays.turnings.template get<Real>(i);
    turning.bias += turning.velocity(ends);
    arrays.turnings.set(i, turning);
  }
};

}  // namespace scree
