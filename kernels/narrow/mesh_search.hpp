// Finds the triangles near a point in a mesh's BVH, and measures the distance to them.
#pragma once

#include "kernels/shapes/shape.hpp"

namespace scree {

/// Views of one mesh's triangles and BVH, and of the vertices of all shapes.
struct Mesh {
  Span<const Vec3d> vertices;
  Span<const Triangle> triangles;
  Span<const MeshBvhNode> nodes;
};

SCREE_INLINE Mesh mesh_of(const Geometry& geometry, const Shape& shape) {
  return {geometry.vertices, geometry.triangles.part(shape.first_face, shape.face_count),
          geometry.nodes.part(shape.first_node, shape.node_count)};
}

/// A lower bound on the squared distance from a point to the node's triangles.
SCREE_INLINE double squared_distance(const MeshBvhNode& node, const Vec3d& point) {
  const Vec3d outside = point - lowest(highest(point, node.box.low), node.box.high);
  const double height = dot(node.across, point);
  return max(dot(outside, outside), square(height - clamp(height, node.low, node.high)));
}

/// A BVH traversal that yields every triangle within `radius` of a point, and perhaps some others.
struct TriangleSearch {
  Vec3d point;
  double radius = 0;  ///< may shrink as the search goes on
  /// Only nodes that also intersect this box are visited.
  Box box{{-infinity, -infinity, -infinity}, {infinity, infinity, infinity}};
  Index node = 0;
  Index triangle = 0;
  Index leaf_end = 0;

  /// The next triangle, or null after the last.
  SCREE_INLINE const Triangle* next(const Mesh& mesh) {
    return triangle < leaf_end || find_leaf(mesh.nodes) ? &mesh.triangles[triangle++] : nullptr;
  }

  /// Restarts a search that has run to its end.
  SCREE_INLINE void rewind() { node = 0; }

 private:
  SCREE_NOINLINE bool find_leaf(Span<const MeshBvhNode> nodes) {
    const Vec3d centre = point;
    const double most = square(radius);
    for (Index at = node; at < nodes.size;) {
      const MeshBvhNode& here = nodes[at];
      if (!(squared_distance(here, centre) <= most) || !intersect(here.box, box)) {
        at = here.next;
      } else if (here.count == 0) {
        ++at;
      } else {
        node = at + 1;
        triangle = here.first;
        leaf_end = here.first + here.count;
        return true;
      }
    }
    node = nodes.size;
    return false;
  }
};

SCREE_INLINE Index next_corner(Index corner) { return corner == 2 ? 0 : corner + 1; }

SCREE_INLINE double height_above(const Triangle& triangle, const Vec3d& point) {
  return dot(triangle.normal, point) - triangle.offset;
}

/// The point of a segment that is nearest to the origin.
SCREE_INLINE Vec3d nearest_between(const Vec3d& start, const Vec3d& end) {
  const Vec3d along = end - start;
  const double squared = dot(along, along);
  return squared > 0 ? start + along * clamp(-dot(start, along) / squared, 0.0, 1.0) : start;
}

/// The distance from a point's projection onto a triangle's plane to the triangle: 0 if the point
/// is over or under it.
SCREE_NOINLINE double distance_beside(const Mesh& mesh, const Triangle& triangle,
                                      const Vec3d& point) {
  Vec3d corners[3];
  for (Index k = 0; k < 3; ++k)
    corners[k] = tangential_part(mesh.vertices[triangle.corners[k]] - point, triangle.normal);
  Index left = 0;
  Index right = 0;
  double squared = infinity;
  for (Index k = 0; k < 3; ++k) {
    const Vec3d& end = corners[next_corner(k)];
    const double turn = dot(cross(corners[k], end - corners[k]), triangle.normal);
    left += turn > 0 ? 1 : 0;
    right += turn < 0 ? 1 : 0;
    const Vec3d nearest = nearest_between(corners[k], end);
    squared = min(squared, dot(nearest, nearest));
  }
  return left == 3 || right == 3 ? 0 : root(squared);
}

/// The distance from a point to a triangle, or any value of at least `most` if it is that far.
SCREE_INLINE double distance_within(const Mesh& mesh, const Triangle& triangle, const Vec3d& point,
                                    double most) {
  const double height = std::fabs(height_above(triangle, point));
  if (height >= most) return height;
  return root(square(height) + square(distance_beside(mesh, triangle, point)));
}

struct NearestTriangle {
  const Triangle* triangle;  ///< null if none is within the limit
  double distance;
};

/// The nearest triangle to a point, among those that are nearer than `most`.
SCREE_NOINLINE NearestTriangle nearest_triangle(const Mesh& mesh, const Vec3d& point, double most) {
  if (mesh.nodes.size == 0 || squared_distance(mesh.nodes[0], point) > square(most))
    return {nullptr, most};
  // The traversal has a fixed order, so it first descends to a near leaf. That gives a small radius
  // from the start, which prunes most nodes.
  Index guess = 0;
  while (mesh.nodes[guess].count == 0) {
    const Index second = mesh.nodes[++guess].next;
    if (squared_distance(mesh.nodes[second], point) < squared_distance(mesh.nodes[guess], point))
      guess = second;
  }
  TriangleSearch search{point, most};
  const Triangle* nearest = nullptr;
  for (const Triangle* triangle = &mesh.triangles[mesh.nodes[guess].first]; triangle != nullptr;
       triangle = search.next(mesh)) {
    const double distance = distance_within(mesh, *triangle, point, search.radius);
    if (!(distance < search.radius)) continue;
    search.radius = distance;
    nearest = triangle;
  }
  return {nearest, search.radius};
}

/// The distance from a point to a mesh, or `most` if it is that far.
SCREE_INLINE double distance_within(const Mesh& mesh, const Vec3d& point, double most) {
  return nearest_triangle(mesh, point, most).distance;
}

}  // namespace scree
