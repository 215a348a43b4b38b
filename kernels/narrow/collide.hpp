// The contact points of a solid or a free mesh with any shape, one pair at a time on the host.
#pragma once

#include "kernels/narrow/collision_pair.hpp"
#include "kernels/narrow/meshes/free_mesh.hpp"
#include "kernels/narrow/pairs/solid_pair.hpp"

namespace scree {

/// Finds the points whose gaps are at most `reach`. `solid` and the points are relative to
/// `origin`, a point of the cell, and the solid would `travel` past the named shape in the step.
inline void collide(const Periodicity& periodicity, const Geometry& geometry,
                    const PlacedShape& solid, const SharedShape& named, const Vec3d& origin,
                    const Vec3d& travel, double reach, WallQuery& query, ContactPoints& points) {
  const PlacedShape other{named.shape,
                          {offset_of(periodicity, named, origin), named.pose.orientation}};
  if (solid.shape.is_free || named.shape.is_free)
    return collide_free_mesh(periodicity, geometry, solid, other, origin, travel, reach, query,
                             points);
  if (is_solid(named.shape))
    return collide_solids(geometry, solid, other, travel, reach, query.work, points);
  using enum ShapeBucket;
  const ShapeBucket bucket = bucket_of(solid.shape.type, named.shape.type);
  const auto routine = bucket == plane_wall      ? collide_passing_wall<plane_wall>
                       : bucket == revolved_wall ? collide_passing_wall<revolved_wall>
                                                 : collide_passing_wall<faceted_wall>;
  place_solid(geometry, solid.shape, solid.scale, solid.pose, named.pose.orientation, query);
  routine(periodicity, geometry, solid.shape, named, origin, travel, reach, query, points);
}

}  // namespace scree
