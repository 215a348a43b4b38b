// Conservative advancement: finds a body's contact points with a wall at the place where it
// arrives.
//
// The solver treats a contact as an infinite plane. The plane at the start of the step would stop a
// body that only passes a rim, or that comes down beyond it. So if a speculative contact would stop
// the body, the body is moved along its path up to that plane, and the points are found again
// there.
#pragma once

#include "kernels/narrow/mesh_search.hpp"
#include "kernels/narrow/pairs/manifold.hpp"

namespace scree {

/// The fraction of `path` after which a speculative contact would first stop the body. It is 1 if
/// none would, if the body moves too little sideways by then to matter, or if a closed contact
/// stops it already.
SCREE_INLINE double share_until_stopped(Span<ContactPoint> points, const Vec3d& path, double bound,
                                        bool is_sphere) {
  double share = 1;
  Vec3d normal;
  for (Index k = 0; k < points.size; ++k) {
    const double closing = -dot(points[k].normal, path);
    if (points[k].gap <= depth_tolerance(bound)) {
      if (closing > 0 && square(closing) > square(smooth_angle) * dot(path, path)) return 1;
    } else if (closing * share > points[k].gap) {
      share = points[k].gap / closing;
      normal = points[k].normal;
    }
  }
  const Vec3d aside = tangential_part(path, normal) * share;
  // Beside its point of contact, a sphere falls away with the square of the distance.
  return dot(aside, aside) > (is_sphere ? 2e-4 : 1e-6) * square(bound) ? share : 1;
}

/// For a body that is the larger of the two: shifts the points that were found with it displaced by
/// `moved`, so that they stay with the smaller body, whose lever arms matter more.
SCREE_INLINE void leave_points_behind(const Vec3d& moved, ContactPoints& points) {
  for (Index k = 0; k < points.stored(); ++k)
    points.room[k].point += tangential_part(moved, points.room[k].normal);
}

/// Advances a body of bounding radius `bound` along `path`, and finds its points.
/// `collide_at(moved)` must add the points of the body when it is displaced by `moved`, relative to
/// the displaced body. `points` must be empty at first.
template <class CollideAt>
SCREE_INLINE void collide_with_advancement(Vec3d path, double bound, bool is_sphere,
                                           ContactPoints& points, const CollideAt& collide_at) {
  constexpr Index most_advances = 12;
  Vec3d moved;
  double distance = infinity;
  for (Index advances = 0;; ++advances) {
    points.count = 0;
    collide_at(moved);
    if (points.count > points.room.size) return;  // the caller repeats this with more room
    const Span<ContactPoint> found = points.room.part(0, points.count);
    for (Index k = 0; advances == 0 && k < found.size; ++k) {
      distance = min(distance, found[k].gap);
      // The body slides along what it already touches.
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
    // The body began behind the plane of a rim that it has since passed, which is no overlap.
    if (point.gap < min(distance, 0.0)) point.gap = distance;
  }
}

}  // namespace scree
