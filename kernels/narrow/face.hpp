// The support face of any solid: the polygon, segment or point that is furthest along a direction.
#pragma once

#include "kernels/narrow/convex.hpp"

namespace scree {

/// Reduces a polygon that is seen nearly edge-on to one edge: of the two at its furthest corner
/// along `d`, the one that is more nearly perpendicular to `d`.
SCREE_INLINE void keep_leading_edge(const Vec3d& d, Face& face) {
  const Index top = furthest_vertex({face.points, face.count}, d);
  const Index before = (top + face.count - 1) % face.count;
  const Index after = (top + 1) % face.count;
  const bool back = steepness(face.points[before] - face.points[top], d) <
                    steepness(face.points[after] - face.points[top], d);
  const Index first = min(top, back ? before : after);
  const Index second = max(top, back ? before : after);
  face.count = 0;
  face.add(face.points[first], face.ids[first]);
  face.add(face.points[second], face.ids[second]);
}

/// Sets `face` to the support face along the unit vector `direction`. Both are in the frame in
/// which the shape is placed.
SCREE_NOINLINE void supporting_face(const ConvexShape& shape, const Vec3d& direction, Face& face) {
  const Vec3d d = shape.axes * direction;
  face.count = 0;
  face.normal = {};
  face.radius = shape.margin;
  with_solid(shape.type, [&](auto solid) { solid.face(shape, d, face); });
  if (face.count > 2 && dot(face.normal, d) < 0.1) keep_leading_edge(d, face);
  face.normal = from_axes(shape.axes, face.normal);
  const Vec3d origin = shape.centre + direction * shape.margin;
  for (Index i = 0; i < face.count; ++i)
    face.points[i] = origin + from_axes(shape.axes, face.points[i]);
}

}  // namespace scree
