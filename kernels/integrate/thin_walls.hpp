// Keeps a moving sphere from passing through a wall without thickness.
#pragma once

#include "kernels/narrow/distance.hpp"

namespace scree {

/// The fraction of the segment `from` → `to`, in a thin wall's axes, that a sphere can travel
/// without sinking into the wall.
///
/// Contacts are planes, so they let a fast sphere leave a curved wall along its tangent, and an
/// unconverged solve lets one through any wall. This guard is conservative advancement: it steps by
/// the distance that is known to be clear.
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

/// Whether `clear_share` is sure to be 1, for a centre that starts at least `distance` away.
SCREE_INLINE bool is_too_short_to_stop(double way, double distance, double radius) {
  return way < 0.19 * min(distance, radius);
}

/// A thin wall's poses at the start and the end of the step.
struct WallPath {
  Shape shape;
  Pose start;
  Pose end;
  Index group = 0;
};

struct ThinWalls {
  Span<const WallPath> paths;
  Geometry geometry;

  /// Where a sphere's move from `start` to `end` stops, so that it passes through no wall for whose
  /// group `meets` is true.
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

}  // namespace scree
