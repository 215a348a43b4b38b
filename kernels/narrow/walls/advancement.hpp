// Finds a body's points with a wall where it arrives, by conservative advancement.
//
// A contact is a plane without end. That of the step's start would stop a body that only passes a
// rim, or that comes down beyond it. So if an open contact would stop the body, the body is moved
// along its path up to that plane, and the points are found again there.
#pragma once

#include "kernels/narrow/mesh_search.hpp"
#include "kernels/narrow/pairs/manifold.hpp"

namespace scree {

/// The share of `path` after which an open contact would first stop it; 1 if none would, if that is
/// too near to matter, or if the wall stops it already.
SCREE_INLINE double share_until_stopped(Span<ContactPoint> points, const Vec3d& path, double bound,
                                        bool is_sphere) {
  double share = 1;
  Vec3d normal;
  for (Index k = 0; k < points.size; ++k) {
    const double closing = -dot(points[k].normal, path);
    if (points[k].gap <= depth_tolerance(bound)) {
      if (closing > 0 && square(closing) > square(slight_bend) * dot(path, path)) return 1;
    } else if (closing * share > points[k].gap) {
      share = points[k].gap / closing;
      normal = points[k].normal;
    }
  }
  const Vec3d aside = flattened(path, normal) * share;
  // Beside its point of contact, a sphere falls away with the square of the distance.
  return dot(aside, aside) > (is_sphere ? 2e-4 : 1e-6) * square(bound) ? share : 1;
}

/// For a body that is the larger of the two: makes the points that it has when `moved` stay with
/// the other, whose lever arms matter more.
SCREE_INLINE void leave_points_behind(const Vec3d& moved, ContactPoints& points) {
  for (Index k = 0; k < points.stored(); ++k)
    points.room[k].point += flattened(moved, points.room[k].normal);
}

/// `collide_at(moved)` must add the points of the body, which has the radius `bound`, when it is
/// moved so. Their positions are to be relative to the moved body. `points` begins empty.
template <class CollideAt>
SCREE_INLINE void collide_on_arrival(Vec3d path, double bound, bool is_sphere,
                                     ContactPoints& points, const CollideAt& collide_at) {
  constexpr Index most_advances = 12;
  Vec3d moved;
  double distance = infinity;
  for (Index advances = 0;; ++advances) {
    points.count = 0;
    collide_at(moved);
    if (points.count > points.room.size) return;  // it is called again, with more room
    const Span<ContactPoint> found = points.room.part(0, points.count);
    for (Index k = 0; advances == 0 && k < found.size; ++k) {
      distance = min(distance, found[k].gap);
      // It slides along what it touches.
      if (found[k].gap <= depth_tolerance(bound))
        path = path - found[k].normal * min(dot(path, found[k].normal), 0.0);
    }
    const double share =
        advances < most_advances ? share_until_stopped(found, path, bound, is_sphere) : 1;
    if (share == 1) break;
    moved += path * share;
    path = path * (1 - share);
  }
  for (Index k = 0; !(moved == Vec3d{}) && k < points.count; ++k) {
    ContactPoint& point = points.room[k];
    point.gap -= dot(point.normal, moved);
    // It began behind the plane of a rim that it has passed.
    if (point.gap < min(distance, 0.0)) point.gap = distance;
  }
}

}  // namespace scree
