// A bounding volume hierarchy (BVH) of axis-aligned boxes. It is built on the host by median
// splits, and searched on any device without a stack. It finds named shapes, mechanisms, and the
// spheres that set-up must keep clear of. Meshes have their own kind of node, in
// kernels/shapes/mesh.hpp.
#pragma once

#include <span>
#include <vector>

#include "kernels/bodies/rules.hpp"
#include "kernels/bodies/shared_body.hpp"
#include "kernels/math/box.hpp"

namespace scree {

struct BvhLeaf {
  Box box;      ///< infinite for a wall
  Index owner;  ///< consecutive leaves with the same owner form one subtree
};

/// The box around all that the shape can reach in the step. On the host only.
Box swept_box(double step, const SharedBody& body, const SharedShape& part);
/// The `leaf` of a node is a position in `leaves`. On the host only.
std::vector<BvhNode> build_bvh(std::span<const BvhLeaf> leaves);

/// Calls `test(leaf)` for the leaves whose boxes meet the given one or its periodic images, until
/// it returns true. The order depends on the leaves alone.
template <class Test>
SCREE_INLINE bool any_leaf_near(const Periodicity& periodicity, Span<const BvhNode> bvh,
                                const Vec3d& centre, const Vec3d& half_size, Test&& test) {
  for (Index at = 0; at < bvh.size;) {
    const BvhNode& node = bvh[at];
    const Vec3d offset = periodicity.shortest(centre - node.centre);
    const Vec3d most = half_size + node.half_size;
    const bool is_near = std::fabs(offset.x) <= most.x && std::fabs(offset.y) <= most.y &&
                         std::fabs(offset.z) <= most.z;
    at = is_near ? at + 1 : node.next;
    if (is_near && node.leaf != no_index && test(node.leaf)) return true;
  }
  return false;
}

/// Calls `visit(leaf)` for all of those leaves.
template <class Visit>
SCREE_INLINE void visit_leaves_near(const Periodicity& periodicity, Span<const BvhNode> bvh,
                                    const Vec3d& centre, const Vec3d& half_size, Visit&& visit) {
  any_leaf_near(periodicity, bvh, centre, half_size, [&](Index leaf) {
    visit(leaf);
    return false;
  });
}

}  // namespace scree
