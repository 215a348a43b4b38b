#include "src/setup/ball_tree.hpp"

#include <algorithm>

namespace scree {

BallTree::BallTree(const std::vector<Ball>& balls, const Periodicity& periodicity)
    : periodicity_(periodicity) {
  std::vector<Index> finite;
  for (Index index = 0; index < balls.size(); ++index) {
    (balls[index].radius < infinity ? finite : infinite_).push_back(index);
  }
  nodes_.reserve(2 * finite.size());
  if (!finite.empty()) add_nodes(balls, finite);
}

void BallTree::add_nodes(const std::vector<Ball>& balls, std::span<Index> indices) {
  Box box;
  Box centres;
  for (const Index index : indices) {
    const Ball& ball = balls[index];
    // A little wider, so that rounding loses none that just touch.
    const double spare = 1e-9 * (ball.radius + length(ball.centre));
    box = combine(box, box_around(ball.centre, ball.radius + spare));
    centres = combine(centres, box_around(ball.centre, 0));
  }
  // There is one leaf for each ball, and one node fewer above them.
  const auto after = static_cast<Index>(nodes_.size() + 2 * indices.size() - 1);
  const bool is_leaf = indices.size() == 1;
  nodes_.push_back({(box.low + box.high) / 2.0, (box.high - box.low) / 2.0, after,
                    is_leaf ? indices[0] : no_index});
  if (is_leaf) return;

  const int axis = longest_axis(centres);
  const std::size_t half = indices.size() / 2;
  std::ranges::nth_element(indices, indices.begin() + static_cast<std::ptrdiff_t>(half), {},
                           [&](Index index) { return balls[index].centre[axis]; });
  add_nodes(balls, indices.first(half));
  add_nodes(balls, indices.subspan(half));
}

}  // namespace scree
