// The impulses on named bodies, summed in fixed point so that neither threads nor ranks can change
// the result by their order.
#pragma once

#include "kernels/detect/touch.hpp"
#include "kernels/device/atomic.hpp"
#include "kernels/math/fixed_point.hpp"
#include "kernels/solve/contact_law.hpp"

namespace scree {

/// Each body has six sums in two's complement, and a count of the terms that did not fit.
inline constexpr Index words_per_sum = 7;

/// NaN if a term did not fit, which only happens when the iteration has diverged.
SCREE_INLINE Screw summed_impulse(const SharedBody& body, Span<const std::uint64_t> sums,
                                  Index number) {
  const Span<const std::uint64_t> words = sums.part(number * words_per_sum, words_per_sum);
  const auto value = [&](Index i) { return words[6] == 0 ? from_fixed(words[i]) : double{NAN}; };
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

/// Adds the touches that `chosen` lists.
struct SumTouches {
  Span<const Index> chosen;
  Span<const Touch> touches;
  Span<const Vec3f> impulses;
  Span<const SharedBody> bodies;
  Span<std::uint64_t> sums;

  SCREE_INLINE void operator()(Index i) const {
    const Vec3d impulse = to_double(impulses[chosen[i]]);
    const Touch& touch = touches[chosen[i]];
    add_to_sum(bodies[touch.body], sums, touch.body, {impulse, cross(touch.arm, impulse)});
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

/// Gives the touches that `chosen` lists the velocity increments that their bodies' impulses cause.
struct MoveTouches {
  Span<const Index> chosen;
  Span<const Touch> touches;
  Span<const SharedBody> bodies;
  Span<const Screw> impulses;
  Span<Row> touch_rows;

  SCREE_INLINE void operator()(Index i) const {
    const Touch& touch = touches[chosen[i]];
    const SharedBody& body = bodies[touch.body];
    const Screw change = body.mobility.response(impulses[touch.body]);
    touch_rows[chosen[i]] = {to_float(change.linear + cross(change.angular, touch.arm))};
  }
};

struct FlagTouches {
  Span<const Touch> touches;
  Span<const SharedBody> bodies;
  bool on_free_bodies;
  Span<Index> flags;

  SCREE_INLINE void operator()(Index i) const {
    flags[i] = bodies[touches[i].body].is_free == on_free_bodies ? 1 : 0;
  }
};

}  // namespace scree
