// The distance from a point to any shape.
#pragma once

#include "kernels/narrow/mesh_search.hpp"
#include "kernels/narrow/point_distance.hpp"

namespace scree {

/// The signed distance from a point, in the shape's own axes, to its surface: negative inside a
/// solid or behind a plane. If it is `most` or more, the result may be any value of at least
/// `most`.
SCREE_NOINLINE double distance_within(const Geometry& geometry, const Shape& shape,
                                      const Vec3d& local_point, double most) {
  if (is_simple(shape)) return distance_to(shape, geometry.profiles, local_point);
  if (shape.type == ShapeType::mesh)
    return distance_within(mesh_of(geometry, shape), local_point, most);
  ConvexShape solid;
  place_convex(geometry, shape, 1, {}, solid);
  Simplex simplex;
  return point_separation(local_point, solid, infinity, simplex).distance;
}

}  // namespace scree
