// The contact points of a solid with any shape, one pair at a time on the host.
#pragma once

#include "kernels/narrow/pairs/solid_pair.hpp"
#include "kernels/narrow/walls/solid_and_wall.hpp"

namespace scree {

/// Finds the points whose gaps are at most `reach`. `solid` and the points are relative to
/// `origin`, a point of the cell, and the solid would `travel` past the named shape in the step.
inline void collide(const Periodicity& periodicity, const Geometry& geometry, const Placed& solid,
                    const SharedShape& named, const Vec3d& origin, const Vec3d& travel,
                    double reach, WallQuery& query, ContactPoints& points) {
  if (is_solid(named.shape)) {
    const Pose pose{periodicity.shortest(named.pose.position - origin), named.pose.orientation};
    return collide_solids(geometry, solid, {named.shape, pose}, travel, reach, query.work, points);
  }
  using enum ShapeBucket;
  const ShapeBucket bucket = bucket_of(solid.shape.type, named.shape.type);
  const auto routine = bucket == plane_wall      ? collide_passing_wall<plane_wall>
                       : bucket == revolved_wall ? collide_passing_wall<revolved_wall>
                                                 : collide_passing_wall<faceted_wall>;
  place_solid(geometry, solid.shape, solid.scale, solid.pose, named.pose.orientation, query);
  routine(periodicity, geometry, solid.shape, named, origin, travel, reach, query, points);
}

}  // namespace scree
