// The triangles of a mesh, and the bounding volume hierarchy (BVH) that finds them.
#pragma once

#include "kernels/math/box.hpp"

namespace scree {

/// A wall that bends by less than this angle, in radians, counts as smooth.
inline constexpr double smooth_angle = 0.05;

/// A triangle of a mesh. Adjoining coplanar triangles form a *flat* and share its plane, so that
/// their internal edges cause no contacts. Side 0 is the one to which `normal` points, whatever the
/// winding.
struct Triangle {
  Index corners[3] = {};  ///< positions in `vertices`; edge k runs from corner k to the next
  Index flat = 0;         ///< the index of its flat within the mesh
  Vec3d normal;
  double offset = 0;  ///< dot(normal, point) in the plane
  /// For each side and edge: if the edge is markedly concave there, a vertex of the neighbouring
  /// triangle that rises from it. Otherwise `no_index`.
  Index wings[2][3] = {{no_index, no_index, no_index}, {no_index, no_index, no_index}};
  float plane_tolerance = 0;  ///< how far the flat's corners may lie off its plane, by rounding
  /// For each side, bit k is set if edge k is a rim (open edge) or a ridge (convex edge). Only
  /// those can be touched.
  std::uint8_t sharp[2] = {};
  /// Bit k is set if this triangle owns its sharp edge k, or its corner k at the end of a sharp
  /// edge. Each has one owner, so that it is tested once.
  std::uint8_t own_edges = 0;
  std::uint8_t own_corners = 0;
};

/// A node of a mesh's BVH. Nodes are stored depth first, so a traversal needs no stack.
struct MeshBvhNode {
  Box box;
  /// A slab that also bounds the triangles, since a box fits slanting slivers badly: `low` ≤
  /// dot(`across`, point) ≤ `high`.
  Vec3d across;
  double low = 0;
  double high = 0;
  Index next = 0;   ///< the first node after this one's descendants, counted within the mesh
  Index first = 0;  ///< a leaf's triangles, counted within the mesh
  Index count = 0;  ///< 0 for an inner node
};

}  // namespace scree
