// Moves the grains through a step.
#pragma once

#include "kernels/integrate/forces.hpp"
#include "kernels/integrate/integrator.hpp"
#include "kernels/integrate/thin_walls.hpp"
#include "kernels/solve/contact_law.hpp"

namespace scree {

SCREE_INLINE Screw velocity_of(const Row& row, double per_radius) {
  return {to_double(row.linear), to_double(row.spin) * per_radius};
}

/// Gives each grain its free-flight velocity plus the changes that the solver found.
struct UpdateVelocities {
  Rules rules;
  Span<const Index> rows;
  Span<const Row> increments;
  Span<const Row> by_impacts;  ///< or empty
  Span<Grain> grains;

  SCREE_INLINE void operator()(Index i) const {
    Grain& grain = grains[i];
    if (rows[i] == no_index || grain.is_asleep()) return;
    const double per_radius = 1 / grain.radius;
    Screw change = velocity_of(increments[rows[i]], per_radius);
    if (by_impacts.size > 0) change = change + velocity_of(by_impacts[rows[i]], per_radius);
    grain.velocity = free_velocity(rules, grain) + change.linear;
    grain.angular_velocity += change.angular;
    grain.extra_envelope = 0;
  }
};

/// Advances each grain's position and orientation, with the position correction.
struct MoveGrains {
  Rules rules;
  Span<const Index> rows;
  Span<const Row> corrections;
  Span<const Row> lags;  ///< of the impacts, or none
  ThinWalls walls;
  double named_travel;
  CellStrain cell;
  Span<float> clearances;  ///< none if there are no named shapes
  Span<Grain> grains;

  SCREE_INLINE void operator()(Index i) const {
    const Index row = rows[i];
    Grain& grain = grains[i];
    if (row == no_index || grain.is_asleep()) return;
    const GrainKind& kind = rules.kinds[grain.group];
    const double per_radius = 1 / grain.radius;
    const Row& correction_row = corrections[row];
    Screw correction = velocity_of(correction_row, per_radius) * share_of(correction_row, grain);
    if (lags.size > 0) correction = correction + velocity_of(lags[row], per_radius);
    RigidState end =
        integrated({grain.position, grain.orientation, {grain.velocity, grain.angular_velocity}},
                   kind.inertia, !kind.is_shaped(), rules.step, correction);
    if (cell.is_on) {
      end.centre += cell.displacement_at(grain.position);
      end.velocity.linear = cell.peculiar_after(end.velocity.linear);
    }

    const bool is_clear = clearances.size == 0 || spend(clearances[row], grain, end.centre);
    grain.position = is_clear ? rules.periodicity.wrapped(end.centre) : stopped(grain, end.centre);
    // Its clearance said nothing of the walls beyond a periodic face.
    if (clearances.size > 0 && !(grain.position == end.centre)) clearances[row] = -HUGE_VALF;
    grain.orientation = end.orientation;
    grain.velocity = end.velocity.linear;
    grain.angular_velocity = end.velocity.angular;
  }

 private:
  [[nodiscard]] SCREE_INLINE double share_of(const Row& correction, const Grain& grain) const {
    // Nearly all corrections are so small that a bound suffices, which needs no square root.
    const float bound = taxicab_length(correction.linear) + taxicab_length(correction.spin);
    if (rules.step * bound < longest_correction(grain.radius)) return 1;
    const double speed =
        rules.outline_speed(grain.group, to_double(correction.linear), to_double(correction.spin));
    return correction_share(rules.step * speed, grain.radius);
  }

  /// Subtracts the move to `end` from the grain's clearance. Returns whether no wall can stop it.
  [[nodiscard]] SCREE_INLINE bool spend(float& clearance, const Grain& grain,
                                        const Vec3d& end) const {
    const double way = taxicab_length(end - grain.position) + named_travel;
    const double rounding = 1e-6 * std::fabs(clearance);
    clearance = static_cast<float>(clearance - rounding - way);
    const double core = rules.kinds[grain.group].core * grain.radius;
    return clearance > 0 || is_too_short_to_stop(way, clearance + grain.radius, core);
  }

  /// Where the grain ends up, if thin walls cut short its move to `end`. A move through a periodic
  /// face is checked on both sides.
  [[nodiscard]] SCREE_NOINLINE Vec3d stopped(const Grain& grain, Vec3d end) const {
    const auto meets = [&](Index wall) { return rules.can_collide(grain.group, wall); };
    Vec3d start = grain.position;
    for (int side = 0; side < 2; ++side) {
      const Vec3d reached =
          walls.stop(meets, rules.kinds[grain.group].core * grain.radius, start, end);
      end = rules.periodicity.wrapped(reached);
      if (end == reached) break;
      start += end - reached;
    }
    return end;
  }
};

}  // namespace scree
