// Mesh queries that spheres and other solids share. Points are in the mesh's own axes.
#pragma once

#include "kernels/narrow/features.hpp"
#include "kernels/narrow/mesh_search.hpp"
#include "kernels/narrow/solids/convex_shape.hpp"

namespace scree {

/// Traverses the BVH, skipping each subtree for which `admits(node)` is false, and calls
/// `visit(triangle)` for the triangles of the leaves that remain.
template <class Admits, class Visit>
SCREE_INLINE void visit_triangles(const Mesh& mesh, const Admits& admits, Visit&& visit) {
  for (Index at = 0; at < mesh.nodes.size;) {
    const MeshBvhNode& node = mesh.nodes[at];
    const bool is_admitted = admits(node);
    for (Index i = 0; is_admitted && i < node.count; ++i) visit(mesh.triangles[node.first + i]);
    at = is_admitted ? at + 1 : node.next;
  }
}

SCREE_INLINE Index number_of(const Mesh& mesh, const Triangle& triangle) {
  return static_cast<Index>(&triangle - mesh.triangles.data);
}

/// The side of the triangle on which a point lies.
SCREE_INLINE Index side_of(const Triangle& triangle, const Vec3d& point) {
  return height_above(triangle, point) < 0 ? 1 : 0;
}

SCREE_INLINE Vec3d normal_on(const Triangle& triangle, Index side) {
  return side == 0 ? triangle.normal : -triangle.normal;
}

/// How far beside a triangle a point of a solid with the bounding radius `bound` may lie and still
/// count as over it, so that no point slips between two triangles.
SCREE_INLINE double seam_tolerance(const Triangle& triangle, double bound) {
  return 2.0 * triangle.plane_tolerance + tie_tolerance * bound;
}

/// An edge's vertices in ascending order, so that both triangles of a ridge find the same points.
struct MeshEdge {
  Index first;
  Index second;

  SCREE_INLINE MeshEdge(const Triangle& triangle, Index k)
      : first(min(triangle.corners[k], triangle.corners[next_corner(k)])),
        second(max(triangle.corners[k], triangle.corners[next_corner(k)])) {}

  [[nodiscard]] SCREE_INLINE Index feature() const { return hash_ids(~first, second); }
};

/// A ring buffer of the last few flats that a solid was found to be over. Forgetting one costs time
/// or a redundant point, but loses no contact.
struct VisitedFlats {
  static constexpr Index room = 16;

  Index count = 0;
  Index triangles[room];  ///< one triangle of each flat
  /// Bit i is set if flat i lies under all low points, so the solid can reach nothing behind it.
  Index whole = 0;

  [[nodiscard]] SCREE_INLINE Index size() const { return min(count, Index{room}); }
  [[nodiscard]] SCREE_INLINE bool has(const Mesh& mesh, Index flat) const {
    for (Index i = 0; i < size(); ++i) {
      if (mesh.triangles[triangles[i]].flat == flat) return true;
    }
    return false;
  }
  SCREE_INLINE void add(Index triangle, bool is_whole) {
    const Index place = count++ % room;
    triangles[place] = triangle;
    whole = (whole & ~(1U << place)) | (is_whole ? 1U << place : 0);
  }
  /// Whether one of these flats keeps a solid about `centre` from reaching the edge.
  [[nodiscard]] SCREE_INLINE bool shield(const Mesh& mesh, const MeshEdge& edge,
                                         const Vec3d& centre, double bound) const {
    for (Index i = 0; i < size(); ++i) {
      const Triangle& flat = mesh.triangles[triangles[i]];
      const double sign = side_of(flat, centre) == 0 ? 1 : -1;
      const double height = max(sign * height_above(flat, mesh.vertices[edge.first]),
                                sign * height_above(flat, mesh.vertices[edge.second]));
      if ((whole >> i & 1U) != 0 && height <= seam_tolerance(flat, bound)) return true;
    }
    return false;
  }
};

/// A point of a solid that may come down on a plane.
struct LowPoint {
  Vec3d arm;     ///< from the solid's centre
  double range;  ///< how far it can move sideways on the way
  double depth;  ///< how far it may have sunk into the neighbouring wall
};

/// How far a point with this gap can move sideways and still come down on the plane.
SCREE_INLINE double sideways_range(double gap, double reach) {
  return root(max(square(reach) - square(max(gap, 0.0)), 0.0));
}

/// Whether a point is just beyond a concave edge of the triangle. The triangle's plane is extended
/// there, beneath the wall that rises from the edge. So a point that is about to slide over the
/// edge meets the plane in time, and does not sink into a ramp.
SCREE_NOINLINE bool is_beyond_concave_edge(const Mesh& mesh, const Triangle& triangle,
                                           const Vec3d& centre, const LowPoint& low, double seam) {
  const Index side = side_of(triangle, centre);
  for (Index edge = 0; edge < 3; ++edge) {
    if (triangle.wings[side][edge] == no_index) continue;
    const Vec3d& start = mesh.vertices[triangle.corners[edge]];
    const Vec3d along = mesh.vertices[triangle.corners[next_corner(edge)]] - start;
    const Vec3d inwards = mesh.vertices[triangle.corners[next_corner(next_corner(edge))]] - start;
    const auto facing_inwards = [&](const Vec3d& way) {
      const Vec3d normal = cross(along, way);
      return dot(normal, inwards) < 0 ? -normal : normal;
    };
    const Vec3d offset = centre - start + low.arm;
    const Vec3d across_edge = facing_inwards(triangle.normal);
    const double beyond = -dot(offset, across_edge);
    if (beyond < 0 || square(beyond) > square(low.range + seam) * dot(across_edge, across_edge))
      continue;

    const Vec3d wing = facing_inwards(mesh.vertices[triangle.wings[side][edge]] - start);
    const double size = length(along);
    if (dot(wing, centre - start) > 0 && dot(wing, offset) >= -(low.depth + seam) * length(wing) &&
        std::fabs(dot(offset, along) / size - size / 2) <= size / 2 + seam)
      return true;
  }
  return false;
}

/// Whether a triangle rises in front of the plane through one of its points, by more than `slope`.
SCREE_INLINE bool rises(const Mesh& mesh, const Triangle& triangle, const Vec3d& point,
                        const Vec3d& normal, double slope, double bound) {
  const double seam = seam_tolerance(triangle, bound);
  for (const Index corner : triangle.corners) {
    const Vec3d way = mesh.vertices[corner] - point;
    const double rise = dot(way, normal) - seam;
    if (rise > 0 && square(rise) > square(slope) * dot(way, way)) return true;
  }
  return false;
}

/// A search for the triangles that pass through a point on the edge of `triangle`.
SCREE_INLINE TriangleSearch search_through(const Triangle& triangle, const Vec3d& point,
                                           double bound) {
  return {point, seam_tolerance(triangle, bound) + 1e-6 * bound};
}

/// The next triangle of a `search_through`, or null. Using the BVH and not an edge's neighbours
/// finds the triangles at vertices and T-junctions too.
SCREE_NOINLINE const Triangle* next_through(const Mesh& mesh, TriangleSearch& search) {
  while (const Triangle* triangle = search.next(mesh)) {
    if (distance_within(mesh, *triangle, search.point, search.radius) < search.radius)
      return triangle;
  }
  return nullptr;
}

}  // namespace scree
