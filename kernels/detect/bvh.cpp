#include "kernels/detect/bvh.hpp"

#include <algorithm>

namespace scree {
namespace {

/// Half the size of a box about a solid's origin that holds it, in world axes.
Vec3d half_size_of(const SharedShape& part) {
  const Shape& shape = part.shape;
  const Vec3d round{shape.bound, shape.bound, shape.bound};
  Vec3d own = round;  // which holds any solid
  if (shape.type == ShapeType::box || shape.type == ShapeType::ellipsoid || shape.is_free)
    own = shape.size * 0.5;
  if (shape.type == ShapeType::cylinder) own = {shape.radius, shape.radius, shape.size.z / 2};
  if (shape.type == ShapeType::capsule)
    own = {shape.radius, shape.radius, shape.size.z / 2 + shape.radius};
  const auto spread = [&](const Vec3d& edge) {
    const Vec3d in_world = rotate(part.pose.orientation, edge);
    return highest(in_world, -in_world);
  };
  return lowest(spread({own.x, 0, 0}) + spread({0, own.y, 0}) + spread({0, 0, own.z}), round);
}

class BvhBuilder {
 public:
  explicit BvhBuilder(std::span<const BvhLeaf> leaves) : leaves_(leaves) {}

  std::vector<BvhNode> build() && {
    nodes_.reserve(2 * leaves_.size());
    std::vector<Run> runs;
    for (Index i = 0; i < leaves_.size(); ++i) {
      const auto& [box, owner] = leaves_[i];
      if (box.high.x == infinity) {
        nodes_.push_back({{}, {infinity, infinity, infinity}, size() + 1, i});
      } else if (!runs.empty() && runs.back().last == i && leaves_[i - 1].owner == owner) {
        ++runs.back().last;
      } else {
        runs.push_back({(box.low + box.high) * 0.5, i, i + 1});
      }
    }
    if (!runs.empty()) add_runs(runs);
    return std::move(nodes_);
  }

 private:
  /// Leaves of one owner.
  struct Run {
    Vec3d place;
    Index first;
    Index last;
  };

  [[nodiscard]] Index size() const { return static_cast<Index>(nodes_.size()); }

  template <class AddChildren>
  Box add_node(Index leaf, const AddChildren& add_children) {
    const Index at = size();
    nodes_.emplace_back();
    const Box box = add_children();
    nodes_[at] = {(box.low + box.high) * 0.5, (box.high - box.low) * 0.5, size(), leaf};
    return box;
  }

  Box add_leaves(Index first, Index last) {
    if (last - first == 1) return add_node(first, [&] { return leaves_[first].box; });
    return add_node(no_index, [&] {
      const Index middle = first + (last - first) / 2;
      const Box lower = add_leaves(first, middle);
      return combine(lower, add_leaves(middle, last));
    });
  }

  Box add_runs(std::span<Run> runs) {
    if (runs.size() == 1) return add_leaves(runs[0].first, runs[0].last);
    Box places;
    for (const Run& run : runs) places = combine(places, {run.place, run.place});
    const int axis = longest_axis(places);
    const auto middle = runs.begin() + std::ssize(runs) / 2;
    std::nth_element(runs.begin(), middle, runs.end(), [axis](const Run& a, const Run& b) {
      return std::pair(a.place[axis], a.first) < std::pair(b.place[axis], b.first);
    });
    return add_node(no_index, [&] {
      const Box lower = add_runs({runs.begin(), middle});
      return combine(lower, add_runs({middle, runs.end()}));
    });
  }

  std::span<const BvhLeaf> leaves_;
  std::vector<BvhNode> nodes_;
};

}  // namespace

Box swept_box(double step, const SharedBody& body, const SharedShape& part) {
  if (!is_compact(part.shape)) return box_around({}, infinity);
  const double turning = step * length(body.velocity.angular) * part.shape.bound;
  const double beyond = body.envelope + (part.shape.type == ShapeType::sphere ? 0 : turning) +
                        1e-6 * part.shape.bound;
  const Vec3d half = half_size_of(part) + Vec3d{beyond, beyond, beyond};
  const Box now{part.pose.position - half, part.pose.position + half};
  return combine(now, now + body.velocity_at(part.pose.position - body.centre) * step);
}

std::vector<BvhNode> build_bvh(std::span<const BvhLeaf> leaves) {
  return BvhBuilder(leaves).build();
}

}  // namespace scree
