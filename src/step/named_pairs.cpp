#include "src/step/named_pairs.hpp"

#include <algorithm>

#include "kernels/detect/bvh.hpp"

namespace scree {

std::vector<Pair> find_named_pairs(const Interactions& interactions, const NamedBodies& named) {
  const SharedBodies shared = named.on_host();
  const auto body_of = [&](Index shape) -> const SharedBody& {
    return shared.bodies[shared.shapes[shape].body];
  };
  std::vector<Pair> pairs;
  const auto consider = [&](Index own, Index other) {
    if (&body_of(own) == &body_of(other) || (other < own && body_of(other).is_free)) return;
    // A free solid is end a, as a grain is.
    Pair pair{own, other};
    if (!is_compact(shared.shapes[pair.a].shape)) std::swap(pair.a, pair.b);
    if (is_compact(shared.shapes[pair.a].shape) &&
        interactions.can_collide(body_of(own).group, body_of(other).group))
      pairs.push_back(pair);
  };
  std::vector<Index> leaves(shared.shapes.size);
  for (Index at = 0; at < shared.bvh.size; ++at) {
    if (shared.bvh[at].leaf != no_index) leaves[shared.bvh[at].leaf] = at;
  }
  // Each rank has its own BVH, so sort the results to make them independent of its order.
  std::vector<Index> others;
  for (Index own = 0; own < shared.shapes.size; ++own) {
    if (!body_of(own).is_free || !named.mechanisms().is_at_home(shared.shapes[own].body)) continue;
    const BvhNode& leaf = shared.bvh[leaves[own]];
    others.clear();
    visit_leaves_near(interactions.on_host().periodicity, shared.bvh, leaf.centre, leaf.half_size,
                      [&](Index other) { others.push_back(other); });
    std::ranges::sort(others);
    for (const Index other : others) consider(own, other);
  }
  return pairs;
}

}  // namespace scree
