// Finds the few of many spheres that are near another, with the BVH of kernels/detect/.
#pragma once

#include <vector>

#include "kernels/detect/bvh.hpp"
#include "src/setup/slot_filling.hpp"

namespace scree {

/// A sphere may be infinite, and may lie outside the periodic cell.
class SphereBvh {
 public:
  SphereBvh(const std::vector<Ball>& balls, const Periodicity& periodicity)
      : periodicity_(periodicity) {
    std::vector<BvhLeaf> leaves;
    leaves.reserve(balls.size());
    for (const Ball& ball : balls) {
      // A little wider, so that rounding loses none that just touch.
      const double spare = 1e-9 * (ball.radius + length(ball.centre));
      leaves.push_back(
          {box_around(ball.centre, ball.radius + spare), static_cast<Index>(leaves.size())});
    }
    nodes_ = build_bvh(leaves);
  }

  /// Whether `test(index)` holds for any sphere. It is tried on all that have an image which meets
  /// `ball`, and on few others.
  template <class Test>
  [[nodiscard]] bool any_near(const Ball& ball, const Test& test) const {
    return any_leaf_near(periodicity_, host_span(nodes_), ball.centre,
                         {ball.radius, ball.radius, ball.radius}, test);
  }

 private:
  Periodicity periodicity_;
  std::vector<BvhNode> nodes_;
};

}  // namespace scree
