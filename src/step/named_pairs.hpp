// The broad phase among named bodies.
#pragma once

#include "src/step/interactions.hpp"
#include "src/step/named_bodies.hpp"

namespace scree {

/// The pairs of shapes that may meet in this step, each with a solid first. They are this rank's:
/// those whose first shape on a free body is at home here.
std::vector<Pair> find_named_pairs(const Interactions& interactions, const NamedBodies& named);

}  // namespace scree
