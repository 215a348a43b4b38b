// Finds the few of many balls that are near another.
#pragma once

#include <span>
#include <vector>

#include "kernels/math/periodicity.hpp"
#include "src/setup/slot_filling.hpp"

namespace scree {

/// Boxes within boxes. A ball may be infinite, and may lie outside the periodic cell.
class BallTree {
 public:
  BallTree(const std::vector<Ball>& balls, const Periodicity& periodicity);

  /// Whether `test(index)` holds for any. It is tried on all that have an image which meets `ball`,
  /// and on few others.
  template <class Test>
  [[nodiscard]] bool any_near(const Ball& ball, const Test& test) const {
    for (const Index index : infinite_) {
      if (test(index)) return true;
    }
    for (Index at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      const bool is_near = meets(node, ball);
      if (is_near && node.ball != no_index && test(node.ball)) return true;
      at = is_near ? at + 1 : node.after;
    }
    return false;
  }

 private:
  /// Those within it follow it.
  struct Node {
    Vec3d centre;
    Vec3d half_size;
    Index after;  ///< the first that is not within it
    Index ball;   ///< `no_index` unless it is a leaf
  };

  void add_nodes(const std::vector<Ball>& balls, std::span<Index> indices);

  [[nodiscard]] bool meets(const Node& node, const Ball& ball) const {
    const Vec3d offset = periodicity_.shortest(ball.centre - node.centre);
    const Vec3d gap = highest(offset, -offset) - node.half_size;
    return max(gap.x, max(gap.y, gap.z)) <= ball.radius;
  }

  Periodicity periodicity_;
  std::vector<Index> infinite_;
  std::vector<Node> nodes_;
};

}  // namespace scree
