// The contact points of two solids of any types, one pair at a time and at their exact poses.
#pragma once

#include "kernels/narrow/pairs/box_pair.hpp"
#include "kernels/narrow/pairs/convex_pair.hpp"
#include "kernels/narrow/pairs/ellipsoid_pair.hpp"
#include "kernels/narrow/shape_buckets.hpp"

namespace scree {

/// Sets `work.manifold` for two ellipsoids, unless they overlap deeply.
inline bool collide_as_ellipsoids(ConvexWorkspace& work, const Vec3d& travel, double reach) {
  const ConvexShape& a = work.a;
  const ConvexShape& b = work.b;
  const EllipsoidPair<double> pair{ellipsoid_matrix(a.axes, a.half),
                                   ellipsoid_matrix(b.axes, b.half), a.centre - b.centre,
                                   a.margin + b.margin, a.bound + b.bound};
  Separation found{guess_direction(pair), 0, {}};
  if (!collide_ellipsoids(pair, false, {travel, min(a.bound, b.bound), pair.roundness}, reach,
                          found))
    return false;
  found.point += a.centre;
  work.manifold.clear();
  if (found.distance <= reach) work.manifold.set_to_point(found);
  return true;
}

/// Reports one to four points with one normal, if the distance is at most `reach`. `travel` is the
/// displacement of a relative to b in the step. If it is zero, the least gap is that distance.
inline void collide_solids(const Geometry& geometry, const PlacedShape& a, const PlacedShape& b,
                           const Vec3d& travel, double reach, ConvexWorkspace& work,
                           ContactPoints& points) {
  const Pose& frame = b.pose;
  place_convex(geometry, a.shape, a.scale, relative_pose(frame, a.pose), work.a);
  place_convex(geometry, b.shape, b.scale, {}, work.b);
  const Vec3d local_travel = rotate(inverse(frame.orientation), travel);
  const ShapeBucket bucket = bucket_of(a.shape.type, b.shape.type);
  if (bucket == ShapeBucket::boxes) {
    BoxPair boxes{work.a.centre, work.a.axes, work.a.half, work.b.half, work.a.bound, work.b.bound};
    const double rounding = tie_tolerance * boxes.size();
    collide_boxes(boxes, local_travel, {rounding, rounding}, reach,
                  [&](const Manifold& found) { work.manifold = found; });
  } else if (bucket != ShapeBucket::ellipsoids ||
             !collide_as_ellipsoids(work, local_travel, reach)) {
    collide_convex(work, local_travel, reach);
  }
  const Vec3d normal = rotate(frame.orientation, work.manifold.normal);
  for (Index i = 0; i < work.manifold.count; ++i) {
    const ManifoldPoint& point = work.manifold.points[i];
    points.add({normal, point.gap, to_world(frame, point.point), point.feature});
  }
}

}  // namespace scree
