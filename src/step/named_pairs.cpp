#include "src/step/named_pairs.hpp"

#include "kernels/detect/shape_bvh.hpp"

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
    if (!is_solid(shared.shapes[pair.a].shape)) std::swap(pair.a, pair.b);
    if (is_solid(shared.shapes[pair.a].shape) &&
        interactions.meet(body_of(own).group, body_of(other).group))
      pairs.push_back(pair);
  };
  for (Index at = 0; at < shared.tree.size; ++at) {
    const ShapeNode& leaf = shared.tree[at];
    if (leaf.shape == no_index || !body_of(leaf.shape).is_free) continue;
    if (!named.mechanisms().is_at_home(shared.shapes[leaf.shape].body)) continue;
    visit_shapes_near(interactions.on_host().periodicity, shared.tree, leaf.centre, leaf.half_size,
                      [&](Index other) { consider(leaf.shape, other); });
  }
  return pairs;
}

}  // namespace scree
