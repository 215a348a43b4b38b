// The triangles of a mesh, and the bounding volume hierarchy (BVH) that finds them.
#pragma once

#include "kernels/math/box.hpp"

namespace scree {

/// In radians. A wall that bends by less counts as smooth.
inline constexpr double slight_bend = 0.05;

/// Triangles that adjoin in one plane form a flat. They share its plane, so that a solid cannot
/// tell them apart. Side 0 is the one to which `normal` points, whatever the winding.
struct Triangle {
  Index corners[3] = {};  ///< positions in `vertices`; edge k runs from corner k to the next
  Index flat = 0;         ///< counted within the mesh
  Vec3d normal;
  double offset = 0;  ///< dot(normal, point) in the plane
  /// For each side and edge: a vertex of the triangle that rises there to make a marked hollow.
  Index wings[2][3] = {{no_index, no_index, no_index}, {no_index, no_index, no_index}};
  float slack = 0;  ///< how far rounding may have moved the flat's corners
  /// For each side, bit k: edge k is a rim or a ridge, which a solid can touch.
  std::uint8_t sharp[2] = {};
  /// Bit k: of the triangles at a sharp edge, or at an end of one, this one stands for it.
  std::uint8_t own_edges = 0;
  std::uint8_t own_corners = 0;
};

/// Nodes are stored depth first, so a search needs no stack.
struct BvhNode {
  Box box;
  /// The triangles also lie between two planes, since a box fits slanting slivers badly.
  Vec3d across;
  double low = 0;
  double high = 0;
  Index next = 0;   ///< the first node after this one's descendants, counted within the mesh
  Index first = 0;  ///< a leaf's triangles, counted within the mesh
  Index count = 0;  ///< 0 for an inner node
};

}  // namespace scree
