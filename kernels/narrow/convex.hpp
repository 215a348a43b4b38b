// Sets up any solid as a ConvexShape, and gives its support function.
#pragma once

#include "kernels/narrow/solids/solid_table.hpp"

namespace scree {

/// Sets `convex` to a solid at `pose`, whose orientation need not have unit length.
SCREE_NOINLINE void place_convex(const Geometry& geometry, const Shape& shape, double scale,
                                 const Pose& pose, ConvexShape& convex) {
  convex = {.type = shape.type, .centre = pose.position, .axes = axes_of(pose.orientation)};
  with_solid(shape.type, [&](auto solid) { solid.set_up(shape, scale, geometry, convex); });
}

/// `pose` relative to `frame`.
SCREE_INLINE Pose relative_pose(const Pose& frame, const Pose& pose) {
  return {to_local(frame, pose.position), inverse(frame.orientation) * pose.orientation};
}

/// A solid as a ConvexShape, relative to `frame`.
SCREE_INLINE ConvexShape convex_of(const Geometry& geometry, const PlacedShape& solid,
                                   const Pose& frame) {
  ConvexShape convex;
  place_convex(geometry, solid.shape, solid.scale, relative_pose(frame, solid.pose), convex);
  return convex;
}

/// Whether the shape is strictly convex, and so touches another convex shape in one point only.
SCREE_INLINE bool is_round(const ConvexShape& shape) {
  return with_solid(shape.type, [](auto solid) { return decltype(solid)::is_strictly_convex; });
}

/// The support point of the core: its furthest point along a unit vector.
SCREE_NOINLINE Vec3d core_support(const ConvexShape& shape, const Vec3d& direction) {
  const Vec3d d = shape.axes * direction;
  const Vec3d point = with_solid(shape.type, [&](auto solid) { return solid.support(shape, d); });
  return shape.centre + from_axes(shape.axes, point);
}

/// The support point of the whole shape, with its margin.
SCREE_INLINE Vec3d support(const ConvexShape& shape, const Vec3d& direction) {
  return core_support(shape, direction) + direction * shape.margin;
}

}  // namespace scree
