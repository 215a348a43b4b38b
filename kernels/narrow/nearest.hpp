// Closest-point queries: the direction and distance from any shape to a point.
#pragma once

#include "kernels/narrow/mesh_search.hpp"
#include "kernels/narrow/point_distance.hpp"

namespace scree {

SCREE_INLINE Proximity nearest_on(const Mesh& mesh, const Triangle& triangle, const Vec3d& point) {
  if (distance_beside(mesh, triangle, point) == 0)
    return direction_and_length(triangle.normal * height_above(triangle, point), triangle.normal);
  Proximity best{{}, infinity, 0};
  for (Index k = 0; k < 3; ++k) {
    const Proximity edge = direction_and_length(
        -nearest_between(mesh.vertices[triangle.corners[k]] - point,
                         mesh.vertices[triangle.corners[next_corner(k)]] - point),
        triangle.normal);
    if (edge.distance < best.distance) best = edge;
  }
  return best;
}

/// The direction and signed distance from a placed shape to a point. The distance is negative
/// inside a solid. If it is more than `most`, the result may be any value above `most`.
SCREE_NOINLINE Proximity nearest_on(const Geometry& geometry, const PlacedShape& part,
                                    const Vec3d& point, double most) {
  if (is_solid(part.shape)) {
    ConvexShape solid;
    place_convex(geometry, part.shape, part.scale, part.pose, solid);
    Simplex simplex;
    const Separation found = point_separation(point, solid, most, simplex);
    return {found.normal, found.distance, 0};
  }
  const Vec3d local = to_local(part.pose, point);
  Proximity best{{}, infinity, 0};
  const auto consider = [&](const Proximity& found) {
    if (found.distance < best.distance) best = found;
  };
  if (part.shape.type == ShapeType::mesh) {
    const Mesh mesh = mesh_of(geometry, part.shape);
    TriangleSearch search{local / part.scale, most / part.scale};
    while (const Triangle* triangle = search.next(mesh))
      consider(nearest_on(mesh, *triangle, search.point));
  } else {
    visit_features(part.shape, geometry.profiles, local, consider);
  }
  return {rotate(part.pose.orientation, best.normal), best.distance * part.scale, 0};
}

}  // namespace scree
