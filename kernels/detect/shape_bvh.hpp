// Finds the named shapes near a place, among however many.
#pragma once

#include <span>
#include <vector>

#include "kernels/bodies/rules.hpp"
#include "kernels/bodies/shared_body.hpp"
#include "kernels/math/box.hpp"

namespace scree {

struct BvhLeaf {
  Box box;      ///< infinite for a wall
  Index owner;  ///< neighbours in the list that have the same one stay together in the tree
};

// On the host.
/// Around all that the shape can reach in the step.
Box swept_box(double step, const SharedBody& body, const SharedShape& part);
/// The `shape` of a node is the place of its leaf in the list.
std::vector<ShapeNode> build_bvh(std::span<const BvhLeaf> leaves);

/// Calls `visit(shape)` for each whose box meets the given one, in an order that follows from
/// the leaves alone.
template <class Visit>
SCREE_INLINE void visit_shapes_near(const Periodicity& periodicity, Span<const ShapeNode> tree,
                                    const Vec3d& centre, const Vec3d& half_size, Visit&& visit) {
  for (Index at = 0; at < tree.size;) {
    const ShapeNode& node = tree[at];
    const Vec3d offset = periodicity.shortest(centre - node.centre);
    const Vec3d most = half_size + node.half_size;
    const bool is_near = std::fabs(offset.x) <= most.x && std::fabs(offset.y) <= most.y &&
                         std::fabs(offset.z) <= most.z;
    at = is_near ? at + 1 : node.next;
    if (is_near && node.shape != no_index) visit(node.shape);
  }
}

}  // namespace scree
