// Moves the grains through a step.
#pragma once

#include "kernels/bodies/shared_body.hpp"
#include "kernels/detect/bins.hpp"
#include "kernels/integrate/tumbling.hpp"
#include "kernels/narrow/distance.hpp"
#include "kernels/solve/contact_law.hpp"

namespace scree {

struct UpdateVelocities {
  Rules rules;
  Span<const Member> members;
  Span<const Row> increments;
  Span<Grain> grains;

  SCREE_INLINE void operator()(Index i) const {
    if (members[i].is_ghost()) return;
    Grain& grain = grains[members[i].grain];
    if (!rules.kinds[grain.group].active) return;
    grain.velocity = rules.free_velocity(grain) + to_double(increments[i].linear);
    grain.angular_velocity += to_double(increments[i].spin) * (1 / grain.radius);
    grain.extra_slack = 0;
  }
};

/// What to keep of a push that would move a body by `distance`. Deep overlaps ease apart.
SCREE_INLINE double push_share(double distance, double radius) {
  const double most = 0.1 * radius;
  return distance > most ? most / distance : 1;
}

/// How much of the straight way `from` → `to`, in a thin wall's axes, a sphere can go without
/// sinking into it.
///
/// Contacts are planes, so they let a fast sphere leave a curved wall along its tangent, and an
/// unconverged solve lets one through any wall. This advances by what is known to be clear.
SCREE_INLINE double clear_share(const Shape& wall, const Geometry& geometry, const Vec3d& from,
                                const Vec3d& to, double radius) {
  constexpr int most_advances = 10'000;
  const double way = length(to - from);
  const auto distance_at = [&](const Vec3d& point) {
    if (is_simple(wall)) return distance_to(wall, geometry.profiles, point);
    return min(distance_within(geometry, wall, point, way + radius), way + radius);
  };
  double distance = distance_at(from);
  const double clearance = min(distance, radius);
  if (clearance < 1e-3 * radius) return 1;  // it starts in the wall, on neither side
  double gone = 0;
  for (int advance = 0; advance < most_advances && distance >= 0.9 * clearance; ++advance) {
    gone += distance - 0.8 * clearance;
    if (!(gone < way)) return 1;
    distance = distance_at(from + (to - from) * (gone / way));
  }
  return gone / way;
}

/// A thin wall's way through the step.
struct WallPath {
  Shape shape;
  Pose start;
  Pose end;
  Index group = 0;
};

struct ThinWalls {
  Span<const WallPath> paths;
  Geometry geometry;

  /// Where a sphere ends its way from `start` to `end`, if it goes through none of those whose
  /// group it `meets`.
  template <class Meets>
  [[nodiscard]] SCREE_INLINE Vec3d stop(const Meets& meets, double radius, const Vec3d& start,
                                        Vec3d end) const {
    for (Index k = 0; k < paths.size && radius > 0; ++k) {
      const WallPath& wall = paths[k];
      if (!meets(wall.group)) continue;
      const Vec3d from = to_local(wall.start, start);
      const Vec3d to = to_local(wall.end, end);
      if (is_surely_clear(wall.shape, geometry.profiles, from, radius + length(to - from)))
        continue;
      const double share = clear_share(wall.shape, geometry, from, to, radius);
      if (share < 1) end = to_world(wall.end, from + (to - from) * share);
    }
    return end;
  }
};

struct MoveGrains {
  Rules rules;
  Span<const Member> members;
  Span<const Row> pushes;
  Span<const Row> rebounds;  ///< or none
  ThinWalls walls;
  Span<Grain> grains;

  SCREE_INLINE void operator()(Index i) const {
    if (members[i].is_ghost()) return;
    Grain& grain = grains[members[i].grain];
    const GrainKind& kind = rules.kinds[grain.group];
    if (!kind.active) return;
    const Vec3d push = to_double(pushes[i].linear) * rules.step;
    const Vec3d twist = to_double(pushes[i].spin) * rules.step;
    const double share = push_share(rules.outline_speed(grain.group, push, twist), grain.radius);
    const Vec3d way = grain.velocity * rules.step + push * share;
    Vec3d start = grain.position;
    Vec3d end = start + way;
    const auto meets = [&](Index wall) { return rules.meet(grain.group, wall); };
    // A way through a periodic face is checked on both sides of it.
    for (int side = 0; side < 2; ++side) {
      end = walls.stop(meets, kind.core * grain.radius, start, end);
      grain.position = rules.periodicity.wrapped(end);
      if (grain.position == end) break;
      start += grain.position - end;
      end = grain.position;
    }

    const Row rebound = rebounds.size > 0 ? rebounds[i] : Row{};
    const Vec3d gained = to_double(rebound.spin) * (1 / grain.radius);
    grain.velocity += to_double(rebound.linear);
    if (kind.is_shaped()) {
      const Attitude attitude =
          turned_freely({grain.orientation, grain.angular_velocity}, kind.inertia, rules.step,
                        twist * (share / grain.radius), gained);
      grain.orientation = attitude.orientation;
      grain.angular_velocity = attitude.angular_velocity;
    } else {
      grain.orientation = turned(grain.orientation, grain.angular_velocity * rules.step);
      grain.angular_velocity += gained;
    }
  }
};

}  // namespace scree
