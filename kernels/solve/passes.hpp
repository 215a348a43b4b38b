// The solves of a step, and what each asks of a contact.
#pragma once

#include "kernels/contacts/contacts.hpp"
#include "kernels/solve/contact_arrays.hpp"

namespace scree {

enum class Pass : std::uint8_t {
  /// Solves the joints alone, before the first impact. A jointed body's velocity lies along a chord
  /// of its path, and this turns it to the tangent. Otherwise an oblique impact would add energy.
  alignment,
  /// The restitution pass: cold started, in rounds, over the contacts that have an impact.
  impact,
  /// Inelastic and warm started. It brings bodies just into touch.
  velocity,
  /// Position correction: cold started and frictionless. Its velocities move the bodies, and are
  /// then discarded.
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
        impulse = Lanes<Real>::template collect<Vec3>([&](Index lane) SCREE_INLINE_LAMBDA {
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

/// Finds the largest load, as the bits of a float: a normal impulse ÷ its step length, a speed.
struct FindLargestLoad {
  ContactArrays arrays;
  Span<std::uint32_t> largest;

  template <class Real = float>
  SCREE_INLINE void operator()(Index slot) const {
    for (Index k = 0; k < arrays.points; ++k) {
      const Index i = arrays.point(slot, k);
      const Constraint<Real> contact = arrays.constraints.template get<Real>(i);
      const Real load =
          dot(arrays.impulses.template get<Real>(i).impulse, contact.normal) / contact.step;
      const Real size = arrays.beams.empty() ? load : magnitude(load);
      Lanes<Real>::raise(largest[0], size > 0 ? size : Real{});
    }
  }
};

/// What the passes need to know of the scene.
struct PassSettings {
  static constexpr float gain = 0.5F;  ///< the share of an overlap that one step removes

  Stabilisation stabilisation;
  float least_impact_speed = 0;  ///< bodies that meet more slowly stay together
  float dead_band = 0;           ///< ÷ the step: overlaps below it stay, so heaps do not creep
  float most_left = HUGE_VALF;   ///< ÷ the step: a deeper overlap is taken back to this at once
  SpringSettings springs;
};

/// Turns the solved contacts of the velocity pass into those of the position correction. `rows`
/// holds that pass's increments.
struct SetUpCorrection {
  PassSettings settings;
  Span<const Row> rows;
  ContactArrays arrays;
  Span<std::uint32_t> is_needed;  ///< is raised to 1 by an overlap to remove

  template <class Real = float>
  SCREE_INLINE void operator()(Index slot) const {
    const RowPair<Real> ends = RowAccess<Real>::both(rows, arrays.slots, slot);
    for (Index k = 0; k < arrays.points; ++k) {
      const Index i = arrays.point(slot, k);
      Constraint<Real> contact = arrays.constraints.template get<Real>(i);
      const Real gap = arrays.gaps.template get<Real>(i).value;
      const Vec3<Real> solved = contact.bias + arrays.velocity(i, contact.normal, ends);
      const Real end_gap =
          dot(contact.normal, solved) - (settings.stabilisation.allowance(gap) - gap);
      Real error = end_gap;
      if (!arrays.springs.empty()) {
        error += settings.springs.elastic_part(
            arrays.springs.template get<Real>(i), max(-end_gap, Real{}),
            dot(arrays.pressing(i, contact.normal), contact.normal), end_gap - gap, 1);
      }
      const Real gentle = PassSettings::gain * min(error + settings.dead_band, Real{});
      const Real bias = end_gap > 0 ? end_gap : min(gentle, error + settings.most_left);
      contact.bias = contact.normal * bias;
      if (any_lane(bias < 0)) atomic_max(is_needed[0], 1);
      arrays.constraints.set(i, contact);
    }
  }
};

}  // namespace scree
