// What grains need of the device to leave through a sink, and to come in through an inlet.
#pragma once

#include "kernels/bodies/rules.hpp"
#include "kernels/device/atomic.hpp"
#include "kernels/shapes/volume.hpp"

namespace scree {

/// The first of the sinks that a grain's centre has entered in the last step, or `no_index`. The
/// whole way counts, so a fast grain cannot jump over a thin sink.
SCREE_INLINE Index sink_taking(const Rules& rules, Span<const Volume> sinks, const Grain& grain) {
  if (!rules.kinds[grain.group].active) return no_index;
  const Periodicity& periodicity = rules.periodicity;
  const Vec3d end = grain.position;
  const Vec3d start = end - grain.velocity * rules.step;
  const Vec3d nearby =
      lowest(highest(start, end - periodicity.period()), end + periodicity.period());
  for (Index i = 0; i < sinks.size; ++i) {
    // A sink that is longer than the period does not repeat.
    Box target = sinks[i].bounds();
    for (int axis = 0; axis < 3; ++axis) {
      if (target.high[axis] - target.low[axis] <= 1.001 * periodicity.period()[axis]) continue;
      target.low[axis] = periodicity.cell().low[axis];
      target.high[axis] = periodicity.cell().high[axis];
    }
    bool crossed = false;
    periodicity.visit_shifts({lowest(nearby, end), highest(nearby, end)}, target,
                             [&](const Vec3d& shift) {
                               crossed = crossed || sinks[i].is_crossed(start + shift, end + shift);
                             });
    if (crossed) return i;
  }
  return no_index;
}

struct FlagSunkGrains {
  Rules rules;
  Span<const Volume> sinks;
  Span<const Grain> grains;
  Span<std::uint8_t> flags;

  SCREE_INLINE void operator()(Index i) const {
    const Grain& grain = grains[i];
    // One that is not a number stays, to be reported.
    const bool taken = is_finite(grain.position) && sink_taking(rules, sinks, grain) != no_index;
    flags[i] = taken ? 1 : 0;
  }
};

/// A place where a grain might be put, or a periodic image of one.
struct InsertionSite {
  Vec3d centre;
  Index number = 0;
};

struct FlagTakenSites {
  Span<const InsertionSite> sites;  ///< sorted along `axis`
  int axis;
  double radius;
  Box bounds;  ///< of all that they hold
  Span<const Grain> grains;
  Span<Index> taken;

  SCREE_INLINE void operator()(Index i) const {
    const Vec3d position = grains[i].position;
    if (!intersect(bounds, box_around(position, grains[i].radius))) return;
    const double reach = radius + grains[i].radius;
    Index first = 0;
    for (Index end = sites.size; first < end;) {
      const Index middle = first + (end - first) / 2;
      if (sites[middle].centre[axis] < position[axis] - reach) {
        first = middle + 1;
      } else {
        end = middle;
      }
    }
    for (Index k = first; k < sites.size && sites[k].centre[axis] <= position[axis] + reach; ++k) {
      const Vec3d offset = sites[k].centre - position;
      if (dot(offset, offset) < reach * reach) atomic_max(taken[sites[k].number], 1);
    }
  }
};

}  // namespace scree
