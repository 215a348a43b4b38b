// The impulses on named bodies, summed in fixed point so that neither threads nor ranks can change
// the result by their order.
#pragma once

#include "kernels/bodies/shared_body.hpp"
#include "kernels/device/atomic.hpp"
#include "kernels/math/fixed_point.hpp"
#include "kernels/solve/contact_sweep.hpp"

namespace scree {

/// Each body has six sums in two's complement, and a count of the terms that did not fit.
inline constexpr Index words_per_sum = 7;

/// The summed impulse on a body. It is NaN if a term did not fit or the sum is about to wrap: the
/// iteration has diverged, or bodies have jammed.
SCREE_INLINE Screw summed_impulse(const SharedBody& body, Span<const std::uint64_t> sums,
                                  Index number) {
  const Span<const std::uint64_t> words = sums.part(number * words_per_sum, words_per_sum);
  const auto value = [&](Index i) {
    return words[6] == 0 && std::fabs(from_fixed(words[i])) < 0x1p62 ? from_fixed(words[i])
                                                                     : double{NAN};
  };
  return {Vec3d{value(0), value(1), value(2)} * body.impulse_quantum,
          Vec3d{value(3), value(4), value(5)} * body.moment_quantum};
}

SCREE_INLINE void add_to_sum(const SharedBody& body, Span<std::uint64_t> sums, Index number,
                             const Screw& impulse) {
  if (impulse.linear == Vec3d{} && impulse.angular == Vec3d{}) return;
  const Span<std::uint64_t> words = sums.part(number * words_per_sum, words_per_sum);
  const auto add = [&](Index word, double quanta) {
    if (std::fabs(quanta) < 0x1p60) {
      atomic_add(words[word], to_fixed(quanta));
    } else {
      atomic_add(words[6], 1);
    }
  };
  const Vec3d linear = impulse.linear * (1 / body.impulse_quantum);
  const Vec3d angular = impulse.angular * (1 / body.moment_quantum);
  for (int axis = 0; axis < 3; ++axis) {
    add(axis, linear[axis]);
    add(3 + axis, angular[axis]);
  }
}

/// Flags the original slots that have an end on a named body: on a free one with 2, else with 1.
struct FlagNamedSlots {
  Slots slots;
  Index sphere_count;
  Span<const SharedBody> bodies;
  Span<std::uint8_t> flags;

  SCREE_INLINE void operator()(Index slot) const {
    const Pair pair = slots.pair(slot);
    const auto flag = [&](Index row) {
      return row < sphere_count ? 0 : (bodies[row - sphere_count].is_free ? 2 : 1);
    };
    flags[slot] = slots.sources[slot].is_original() ? max(flag(pair.a), flag(pair.b)) : 0;
  }
};

/// Adds the loads of the `chosen` slots to the sums of their named bodies.
struct SumOnNamed {
  ContactSweep<FrictionModel::coulomb, true, true> work;
  Span<const Index> chosen;  ///< slots
  Index sphere_count;
  Span<const SharedBody> bodies;
  bool on_all;  ///< if false, only on free bodies
  Span<std::uint64_t> sums;

  SCREE_INLINE void operator()(Index i) const {
    const Pair pair = work.arrays.slots.pair(chosen[i]);
    const RowPair<float> loads = work.loads<float>(chosen[i]);
    add(pair.a, loads.a);
    add(pair.b, loads.b);
  }

  SCREE_INLINE void add(Index row, const RowLanes<float>& load) const {
    if (row < sphere_count) return;
    const SharedBody& body = bodies[row - sphere_count];
    if (on_all || body.is_free)
      add_to_sum(body, sums, row - sphere_count, {to_double(load.linear), to_double(load.spin)});
  }
};

struct ReadSums {
  Span<const Index> chosen;
  Span<const SharedBody> bodies;
  Span<const std::uint64_t> sums;
  Span<Screw> impulses;

  SCREE_INLINE void operator()(Index i) const {
    impulses[chosen[i]] = summed_impulse(bodies[chosen[i]], sums, chosen[i]);
  }
};

/// Gives the chosen bodies the velocity increments that their impulses cause.
struct MoveNamed {
  Span<const Index> chosen;
  Span<const SharedBody> bodies;
  Span<const Screw> impulses;
  Span<Row> named_rows;

  SCREE_INLINE void operator()(Index i) const {
    const Index body = chosen[i];
    const Screw change = bodies[body].mobility.response(impulses[body]);
    named_rows[body] = {to_float(change.linear), 0, to_float(change.angular), 0};
  }
};

}  // namespace scree
