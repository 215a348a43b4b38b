// The contact points of a solid with a wall. A wall gives as many as are needed to hold the solid,
// each with its own normal.
#pragma once

#include "kernels/bodies/shared_body.hpp"
#include "kernels/narrow/shape_buckets.hpp"
#include "kernels/narrow/walls/advancement.hpp"
#include "kernels/narrow/walls/revolved_wall.hpp"
#include "kernels/narrow/walls/tank_wall.hpp"

namespace scree {

/// A sphere against a plane, a tank or a revolved wall, in closed form.
SCREE_NOINLINE void collide_sphere_and_simple(const Geometry& geometry, const Shape& wall,
                                              WallQuery& query) {
  const double radius = query.solid.margin;
  visit_features(wall, geometry.profiles, query.origin, [&](const Proximity& found) {
    const double gap = found.distance - radius;
    if (gap > query.reach) return;
    const Vec3d normal = rotate(query.frame.orientation, found.normal);
    query.report->add({normal, gap, query.frame.position - normal * radius, found.feature});
  });
}

/// Begins a query. The solid's `pose` is in the space in which the points are to be reported.
SCREE_INLINE void place_solid(const Geometry& geometry, const Shape& solid, double scale,
                              const Pose& pose, const Quaternion& of_wall, WallQuery& query) {
  query.frame = {pose.position, of_wall};
  place_convex(geometry, solid, scale, {{}, inverse(of_wall) * pose.orientation}, query.solid);
}

SCREE_INLINE double smaller_bound(const ConvexShape& solid, const Shape& wall) {
  return wall.is_free ? min(solid.bound, wall.bound) : solid.bound;
}

/// Adds the points of the solid from `place_solid` whose gaps are at most `reach`, after contact
/// reduction. Their number does not depend on the size of the output buffer.
template <ShapeBucket bucket>
SCREE_INLINE void collide_wall(const Geometry& geometry, const Shape& solid, const Shape& wall,
                               const Vec3d& wall_position, double reach, WallQuery& query,
                               ContactPoints& points) {
  begin_query(wall_position, reach, smaller_bound(query.solid, wall), wall.is_free, points, query);
  if (solid.type == ShapeType::sphere && is_simple(wall))
    return collide_sphere_and_simple(geometry, wall, query);

  const bool is_tank = wall.type == ShapeType::tank;
  if constexpr (bucket == ShapeBucket::plane_wall) {
    collide_plane(query, wall.normal, dot(wall.normal, query.origin), 0);
  } else if constexpr (bucket == ShapeBucket::revolved_wall) {
    collide_revolved(query, geometry.profiles.part(wall.first_point, wall.point_count));
  } else if (!is_tank || !collide_tank_from_within(query, wall.size)) {
    static_assert(bucket == ShapeBucket::faceted_wall);
    collide_mesh(query, is_tank ? tank_as_mesh(wall.size, query.tank) : mesh_of(geometry, wall));
  }
  end_query(wall, query);
}

/// The part of a wall inside the cell can also be reached through a periodic face. This calls
/// `collide(shift)` for each image of a body that reaches `range` from its `position`, which like
/// the points is relative to `origin`. An image's points on the wall outside the cell get infinite
/// gaps.
template <class Collide>
SCREE_INLINE void collide_images(const Periodicity& periodicity, const Vec3d& origin,
                                 const Vec3d& position, double range, ContactPoints& points,
                                 const Collide& collide) {
  visit_images(periodicity, origin + position, range, [&](const Vec3d& shift, Index image) {
    const Index first = points.count;
    collide(shift);
    for (Index k = first; image > 0 && k < points.stored(); ++k) {
      ContactPoint& point = points.room[k];
      point.feature = hash_ids(point.feature, image);
      if (!periodicity.holds(origin + shift + point.point_on_b())) point.gap = infinity;
    }
  });
}

/// As `collide_wall`, for a solid that moves by `travel` relative to the wall in the step.
/// Positions are relative to `origin`, a point of the cell. `points` must be empty at first.
template <ShapeBucket bucket>
SCREE_INLINE void collide_passing_wall(const Periodicity& periodicity, const Geometry& geometry,
                                       const Shape& solid, const SharedShape& wall,
                                       const Vec3d& origin, const Vec3d& travel, double reach,
                                       WallQuery& query, ContactPoints& points) {
  const Vec3d path = bucket == ShapeBucket::plane_wall ? Vec3d{} : travel;
  const auto collide_at = [&](const Vec3d& moved) SCREE_INLINE_LAMBDA {
    const Vec3d there = origin + moved;
    collide_images(periodicity, there, query.frame.position, query.solid.bound + reach, points,
                   [&](const Vec3d& shift) {
                     collide_wall<bucket>(geometry, solid, wall.shape,
                                          wall.pose.position - there - shift, reach, query, points);
                   });
    if (smaller_bound(query.solid, wall.shape) < query.solid.bound)
      leave_points_behind(moved, points);
  };
  collide_with_advancement(path, smaller_bound(query.solid, wall.shape),
                           solid.type == ShapeType::sphere, points, collide_at);
}

}  // namespace scree
