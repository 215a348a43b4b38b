// The kernels of one round of impacts. src/step/impacts.hpp says how they follow each other.
#pragma once

#include "kernels/contacts/contacts.hpp"
#include "kernels/impact/approach.hpp"

namespace scree {

/// The layout of a byte for each contact, or for the first point of each manifold: its number of
/// impacts in this step, and two flags that put it into the next round.
struct Hits {
  static constexpr std::uint8_t closing = 128;
  /// A light body between two heavy ones would fly to and fro without end. So a contact that has
  /// been struck twice stays in the rounds, and the two impacts become one.
  static constexpr std::uint8_t chattering = 64;
  static constexpr std::uint8_t most = 8;  ///< impacts, after which the velocity pass takes it

  SCREE_INLINE static std::uint8_t count(std::uint8_t hits) { return hits % chattering; }
};

/// Flags the contacts that close in this step, fast enough to bounce.
struct FindImpacts {
  Stabilisation stabilisation;
  float least_speed;
  VelocityJumps jumps;
  ContactArrays arrays;
  Span<const float> remainders;  ///< of the last round, if any: see NoteImpactTimes
  Span<const Vec3f> loads;       ///< the impulses of the last step
  Span<std::uint8_t> hits;
  Span<std::uint32_t> fastest;  ///< the bits of the largest speed

  template <class Real = float>
  SCREE_INLINE void operator()(Index slot) const {
    using Each = Lanes<Real>;
    const auto may_differ = was_struck<Real>(slot) > 0;
    if (!any_lane(may_differ)) return;
    const EndJumps<Real> ends = EndJumps<Real>::of(jumps, arrays.slots, slot);
    for (Index k = 0; k < arrays.points; ++k) {
      const Index i = arrays.point(slot, k);
      const Approach<Real> approach = Approach<Real>::of(arrays, stabilisation, i, ends);
      const Real speed = approach.speed();
      // A rebound that forces undo within two steps cannot be told from rest. One that lasts for
      // several is left to its spring.
      const Real resolved =
          arrays.springs.empty() ? Real{} : arrays.springs.template get<Real>(i).fastest_resolved();
      const auto bounces = may_differ && approach.closes() && speed > least_speed &&
                           speed > -2 * approach.gain && speed > resolved &&
                           arrays.restitutions.template get<Real>(i).value > 0;
      for (Index lane = 0; any_lane(bounces) && lane < Each::count; ++lane) {
        if (Each::is_set(bounces, lane)) consider(slot + lane, k, Each::get(speed, lane));
      }
    }
  }

 private:
  /// Positive unless both ends are spheres that had no impact in the last round.
  template <class Real>
  [[nodiscard]] SCREE_INLINE Real was_struck(Index slot) const {
    if (remainders.size == 0 || !arrays.levers.empty()) return Real{} + 1;
    const EndLanes<Real> ends = RowAccess<Real>::ends(arrays.slots, slot);
    const auto of_lane = [&](Index lane) SCREE_INLINE_LAMBDA {
      return Single<float>{remainders[ends.a[lane]] + remainders[ends.b[lane]]};
    };
    return Lanes<Real>::template collect<Single>(of_lane).value;
  }

  SCREE_INLINE void consider(Index slot, Index k, float speed) const {
    const SlotSource source = arrays.slots.sources[slot];
    if (!source.is_original() || Hits::count(hits[source.number()]) >= Hits::most) return;
    // A contact whose last impulse would stop the approach is a lasting contact, not an impact.
    const Constraint<float> contact = arrays.constraints.get(arrays.point(slot, k));
    if (speed * contact.step <= dot(loads[source.number() + k], contact.normal)) return;
    hits[source.number()] |= Hits::closing;
    atomic_max(fastest[0], bits_as<std::uint32_t>(speed));
  }
};

/// Sets up the compression phase for the prepared contacts of a round. It overwrites each point's
/// gap with its time of impact.
struct SetUpCompression {
  Stabilisation stabilisation;
  VelocityJumps jumps;
  ContactArrays arrays;
  Span<const std::uint8_t> hits;

  SCREE_INLINE void operator()(Index slot) const {
    const EndJumps<float> ends = EndJumps<float>::of(jumps, arrays.slots, slot);
    const bool chatters = (hits[arrays.slots.sources[slot].number()] & Hits::chattering) != 0;
    for (Index k = 0; k < arrays.points; ++k) {
      const Index i = arrays.point(slot, k);
      const Approach<float> approach = Approach<float>::of(arrays, stabilisation, i, ends);
      const bool takes_part = approach.closes() || (chatters && approach.gap <= 0);
      Constraint<float> contact = arrays.constraints.get(i);
      const float rate = approach.closes() ? -approach.speed() : approach.rate;
      contact.bias =
          approach.velocity + contact.normal * (rate - dot(contact.normal, approach.velocity));
      arrays.constraints.set(i, takes_part ? contact : Constraint<float>{});
      arrays.gaps.set(i, Single<float>{approach.time()});
      if (!arrays.cohesions.empty())
        arrays.cohesions.set(i, Cohesion<float>{0, arrays.cohesions.get(i).work});
      if (arrays.turnings.empty()) continue;
      TurningConstraint<float> turning = arrays.turnings.get(i);
      turning.bias += turning.velocity(ends.changes);
      arrays.turnings.set(i, takes_part ? turning : TurningConstraint<float>{});
    }
  }
};

/// Poisson's law: the expansion adds e times the impulse of the compression.
struct ExpandImpulses {
  ContactArrays arrays;

  SCREE_INLINE void operator()(Index i) const {
    float restitution = arrays.restitutions.get(i).value;
    if (!arrays.cohesions.empty()) {
      const Constraint<float> contact = arrays.constraints.get(i);
      restitution = arrays.cohesions.get(i).reduced_restitution(
          restitution, dot(arrays.impulses.get(i).impulse, contact.normal),
          -dot(contact.bias, contact.normal));
    }
    const auto expand = [&](const Packed<Iterate>& iterates) {
      const Vec3f impulse = iterates.get(i).impulse * (1 + restitution);
      iterates.set(i, Iterate<float>{impulse, impulse});
    };
    expand(arrays.impulses);
    if (!arrays.torques.empty()) expand(arrays.torques);
  }
};

/// Finds each body's earliest impact in the round, at which it takes all of the round's impulses.
/// With a time for each, a light body between two large impulses would be thrown far aside.
struct NoteImpactTimes {
  ContactArrays arrays;
  Span<float> remainders;  ///< by row: the fraction of the step left after that impact

  SCREE_INLINE void operator()(Index slot) const {
    const Pair pair = arrays.slots.pair(slot);
    for (Index k = 0; k < arrays.points; ++k) {
      const Index i = arrays.point(slot, k);
      if (arrays.impulses.get(i).impulse == Vec3f{}) continue;
      const auto bits = bits_as<std::uint32_t>(1 - arrays.gaps.get(i).value);
      atomic_max(reinterpret_cast<std::uint32_t&>(remainders[pair.a]), bits);
      atomic_max(reinterpret_cast<std::uint32_t&>(remainders[pair.b]), bits);
    }
  }
};

/// Adds `share` × a round's velocity changes, `rows`, to the VelocityJumps.
struct AddJumps {
  float share;
  Span<const Row> rows;
  Span<const float> remainders;
  Span<Row> changes;
  Span<Row> lags;

  SCREE_INLINE void operator()(Index row) const {
    const Row change = rows[row];
    if (change.linear == Vec3f{} && change.spin == Vec3f{}) return;
    const auto add = [&](Row& to, float factor) {
      to.linear += change.linear * factor;
      to.spin += change.spin * factor;
    };
    add(changes[row], share);
    add(lags[row], share * (remainders[row] - 1));
  }
};

/// Updates the Hits of the contacts of a round.
struct CountHits {
  Span<const Index> chosen;
  Span<std::uint8_t> hits;

  SCREE_INLINE void operator()(Index i) const {
    std::uint8_t& own = hits[chosen[i]];
    const int count = Hits::count(own) + (own >= Hits::closing ? 1 : 0);
    own = static_cast<std::uint8_t>(count +
                                    (count >= 2 && count < Hits::most ? Hits::chattering : 0));
  }
};

}  // namespace scree
