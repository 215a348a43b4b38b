// The broad phase among named bodies.
#pragma once

#include "src/step/interactions.hpp"
#include "src/step/named_bodies.hpp"

namespace scree {

/// This rank's pairs of shapes that may meet in this step, each with a solid first. A pair belongs
/// to the home rank of its first shape on a free body.
std::vector<Pair> find_named_pairs(const Interactions& interactions, const NamedBodies& named);

}  // namespace scree
