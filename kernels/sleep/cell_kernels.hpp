// What is measured of the grains in each cell, to decide which cells sleep.
#pragma once

#include "kernels/contacts/contacts.hpp"
#include "kernels/sleep/cell_sums.hpp"
#include "kernels/sleep/frozen_impulses.hpp"
#include "kernels/sleep/sleep_grid.hpp"

namespace scree {

SCREE_INLINE double outline_speed_of(const Rules& rules, const Grain& grain) {
  return rules.outline_speed(grain.group, grain.velocity, grain.angular_velocity * grain.radius);
}

struct FindRestingGrains {
  using Result = RestingGrains;
  Rules rules;
  SleepGrid grid;
  double rest_speed;
  Span<const Grain> grains;

  SCREE_INLINE RestingGrains operator()(Index i) const {
    const Grain& grain = grains[i];
    if (!rules.kinds[grain.group].active || grain.is_asleep() ||
        outline_speed_of(rules, grain) > rest_speed)
      return {};
    return {1, grid.cell_of(grain.position) == no_index ? 1U : 0U, box_around(grain.position, 0)};
  }
};

/// The cells' sums, to which the three kernels below add.
struct CellAccumulator {
  SleepGrid grid;
  ForceQuantum quantum;
  /// Each cell's place in `sums`, if only the sleepers count. Otherwise empty.
  Span<const Index> places;
  Span<CellSums> sums;

  /// The sums of a grain's cell, or null if the grain does not count.
  [[nodiscard]] SCREE_INLINE CellSums* of(const Sphere& sphere, const Member& member) const {
    if ((places.size > 0 && !sphere.is_asleep) || !member.is_owned() || sphere.is_vacant())
      return nullptr;
    const Index cell = grid.cell_of(sphere.centre);
    return cell == no_index ? nullptr : &sums[places.size > 0 ? places[cell] : cell];
  }

  SCREE_INLINE void add(CellSums& to, const Vec3d& force, double load) const {
    for (int axis = 0; axis < 3; ++axis) atomic_add(to.net_force[axis], quantum.count(force[axis]));
    atomic_add(to.load, quantum.count(load));
  }
};

struct SumGrainsByCell {
  CellAccumulator accumulator;
  Rules rules;
  Span<const Sphere> spheres;
  Span<const Member> members;

  SCREE_INLINE void operator()(Index row) const {
    const Sphere& sphere = spheres[row];
    CellSums* const sums = accumulator.of(sphere, members[row]);
    if (sums == nullptr) return;
    if (!sphere.is_asleep) atomic_add(sums->awake, 1);
    const Vec3d weight = rules.gravity * rules.mass(sphere.group, sphere.radius);
    accumulator.add(*sums, weight, length(weight));
  }
};

struct SumContactsByCell {
  CellAccumulator accumulator;
  double per_kick;
  ContactView contacts;
  Span<float> overlaps;  ///< the deepest in each cell; or none

  SCREE_INLINE void operator()(Index i) const {
    const Pair pair = contacts.pair(i);
    add(i, pair.a, per_kick);
    if (pair.b < contacts.spheres.size) add(i, pair.b, -per_kick);
  }

 private:
  SCREE_INLINE void add(Index i, Index row, double to_force) const {
    const Sphere& sphere = contacts.spheres[row];
    CellSums* const sums = accumulator.of(sphere, contacts.members[row]);
    if (sums == nullptr) return;
    atomic_add(sums->contact_ends, contacts.pair(i).b < contacts.spheres.size ? 1 : 2);
    // Love and Weber's pressure is Σ f r ÷ 3 V.
    const Vec3d force = to_double(contacts.wrench(i).impulse) * to_force;
    accumulator.add(*sums, force,
                    length(force) * sphere.radius / (3 * accumulator.grid.least_width()));
    if (overlaps.size == 0) return;
    const auto overlap = static_cast<float>(-contacts.contact(i).gap);
    float& deepest = overlaps[static_cast<Index>(sums - accumulator.sums.data)];
    if (overlap > 0)
      atomic_max(reinterpret_cast<std::uint32_t&>(deepest), bits_as<std::uint32_t>(overlap));
  }
};

struct SumFrozenImpulsesByCell {
  CellAccumulator accumulator;
  Span<const Sphere> spheres;
  Span<const Member> members;
  Span<const FrozenImpulse> frozen;

  SCREE_INLINE void operator()(Index i) const {
    const auto& [cached, row] = frozen[i];
    if (!is_torque_feature(cached.feature))
      accumulator.add(*accumulator.of(spheres[row], members[row]), to_double(cached.impulse), 0);
  }
};

/// Counts a creeping grain in its own cell, and a fast one in every cell that it may soon reach.
struct NoteDisturbances {
  Rules rules;
  SleepGrid grid;
  double rest_speed;
  double waking_speed;
  double largest_radius;
  double steps_ahead;
  Span<const Sphere> spheres;
  Span<const Member> members;
  Span<const Grain> grains;
  Span<CellSums> sums;

  SCREE_INLINE void operator()(Index row) const {
    const Sphere& sphere = spheres[row];
    if (!members[row].is_owned() || sphere.is_vacant() || sphere.is_asleep) return;
    const double speed = outline_speed_of(rules, grains[members[row].grain]);
    const double reach = reach_of(sphere, rules.step) + largest_radius;
    // Whatever a slow grain can reach is in the cells next to its own, which are listed.
    const Index own = grid.cell_of(sphere.centre);
    if (speed <= waking_speed && reach <= grid.least_width() && own != no_index) {
      if (max(speed, length(to_double(sphere.spin))) > rest_speed)
        atomic_add(sums[own].creeping, 1);
      return;
    }
    const double ahead = min(steps_ahead * rules.step * speed, 2 * grid.least_width());
    grid.visit_in(box_around(sphere.centre, reach + sphere.radius + ahead),
                  [&](Index cell) { atomic_add(sums[cell].disturbances, 1); });
  }
};

/// Counts the grains that may reach a dormant one in the coming step.
struct CountGrainsNearDormant {
  using Result = Total;
  double step;
  SleepGrid grid;
  double largest_radius;
  Span<const CellStatus> statuses;
  Span<const Sphere> spheres;
  Span<const Member> members;

  SCREE_INLINE Total operator()(Index row) const {
    const Sphere& sphere = spheres[row];
    if (!members[row].is_owned() || sphere.is_vacant() || sphere.is_asleep) return {};
    bool intrudes = false;
    grid.visit_in(box_around(sphere.centre, reach_of(sphere, step) + largest_radius),
                  [&](Index cell) { intrudes |= statuses[cell] == CellStatus::dormant; });
    return {intrudes ? 1U : 0U};
  }
};

/// Gives each grain the status of its cell, and flags those that are dormant.
struct FollowCells {
  Rules rules;
  SleepGrid grid;
  /// On resuming, an awake grain may be inside a sleeping cell, which the next review will wake.
  bool is_resuming;
  Span<const CellStatus> statuses;
  Span<Grain> grains;
  Span<std::uint8_t> is_dormant;

  SCREE_INLINE void operator()(Index i) const {
    Grain& grain = grains[i];
    const Index cell = grid.cell_of(rules.periodicity.snapped(grain.position));
    const bool may_sleep = grain.is_asleep() || (!is_resuming && grain.generation != no_index);
    const CellStatus status = may_sleep && cell != no_index ? statuses[cell] : CellStatus::awake;
    is_dormant[i] = status == CellStatus::dormant ? 1 : 0;
    if (status == CellStatus::awake) return grain.wake();
    grain.skin = Grain::skin_of_sleeper;
    grain.velocity = grain.angular_velocity = {};
  }
};

}  // namespace scree
