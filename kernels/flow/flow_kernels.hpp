// The kernels of sinks, meters and inlets.
#pragma once

#include "kernels/bodies/rules.hpp"
#include "kernels/device/atomic.hpp"
#include "kernels/flow/meter.hpp"
#include "kernels/math/fixed_point.hpp"
#include "kernels/shapes/volume.hpp"

namespace scree {

/// The box in which to look for periodic images of a grain's path: `bounds`, cut down to the cell
/// along each axis on which it is longer than the period.
SCREE_INLINE Box target_within(const Periodicity& periodicity, Box bounds) {
  for (int axis = 0; axis < 3; ++axis) {
    if (bounds.high[axis] - bounds.low[axis] <= 1.001 * periodicity.period()[axis]) continue;
    bounds.low[axis] = periodicity.cell().low[axis];
    bounds.high[axis] = periodicity.cell().high[axis];
  }
  return bounds;
}

/// The first sink that a grain's centre entered in the last step, or `no_index`. The whole path is
/// tested, so a fast grain cannot jump over a thin sink.
SCREE_INLINE Index sink_taking(const Rules& rules, Span<const Volume> sinks, const Grain& grain) {
  if (!rules.kinds[grain.group].active) return no_index;
  const Periodicity& periodicity = rules.periodicity;
  const Vec3d end = grain.position;
  const Vec3d start = end - grain.velocity * rules.step;
  const Vec3d nearby =
      lowest(highest(start, end - periodicity.period()), end + periodicity.period());
  for (Index i = 0; i < sinks.size; ++i) {
    const Box target = target_within(periodicity, sinks[i].bounds());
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
    // A grain whose position is not finite stays, so that it is reported.
    const bool taken = is_finite(grain.position) && sink_taking(rules, sinks, grain) != no_index;
    flags[i] = taken ? 1 : 0;
  }
};

struct NotePositions {
  Span<const Grain> grains;
  Span<Vec3d> positions;

  SCREE_INLINE void operator()(Index i) const { positions[i] = grains[i].position; }
};

/// Adds to two fixed-point sums for each meter: the net count and mass of the grains that crossed
/// it. It uses their actual paths, position correction included, so that crossings to and fro
/// cancel.
struct CountCrossings {
  Rules rules;
  double mass_quantum;
  Span<const Meter> meters;
  Span<const Vec3d> starts;
  Span<const Grain> grains;
  Span<std::uint64_t> sums;

  SCREE_INLINE void operator()(Index i) const {
    const Periodicity& periodicity = rules.periodicity;
    const Grain& grain = grains[i];
    const Vec3d start = starts[i];
    if (start == grain.position || !is_finite(grain.position)) return;
    // The periods by which the grain was wrapped back into the cell.
    const Vec3d expected = start + grain.velocity * rules.step;
    const Vec3d periods =
        periodicity.whole_periods_in(expected - grain.position + periodicity.period() * 0.5);
    const Vec3d jump =
        scale(periodicity.period(), lowest(highest(periods, {-1, -1, -1}), {1, 1, 1}));
    const Box way{lowest(start, grain.position + jump), highest(start, grain.position + jump)};
    for (Index k = 0; k < meters.size; ++k) {
      int sign = 0;
      periodicity.visit_shifts(
          way, target_within(periodicity, meters[k].bounds()), [&](const Vec3d& shift) {
            if (sign == 0)
              sign = meters[k].crossing(start + shift, grain.position + (jump + shift));
          });
      if (sign == 0) continue;
      atomic_add(sums[2 * k], to_fixed(sign));
      atomic_add(sums[2 * k + 1],
                 to_fixed(sign * rules.mass(grain.group, grain.radius) / mass_quantum));
    }
  }
};

/// A place where a grain might be put, or a periodic image of one.
struct InsertionSite {
  Vec3d centre;
  Index number = 0;
};

/// Flags the insertion sites that an existing grain overlaps.
struct FlagTakenSites {
  Span<const InsertionSite> sites;  ///< sorted along `axis`
  int axis;
  double radius;
  Box bounds;  ///< around the spheres at all sites
  Span<const Grain> grains;
  Span<Index> taken;

  SCREE_INLINE void operator()(Index i) const {
    const Vec3d position = grains[i].position;
    if (!intersect(bounds, box_around(position, grains[i].radius))) return;
    const double reach = radius + grains[i].radius;
    const Index first = first_false_index(
        sites.size, [&](Index k) { return sites[k].centre[axis] < position[axis] - reach; });
    for (Index k = first; k < sites.size && sites[k].centre[axis] <= position[axis] + reach; ++k) {
      const Vec3d offset = sites[k].centre - position;
      if (dot(offset, offset) < reach * reach) atomic_max(taken[sites[k].number], 1);
    }
  }
};

}  // namespace scree
