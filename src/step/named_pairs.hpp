// The broad phase among named bodies.
#pragma once

#include "src/step/interactions.hpp"
#include "src/step/named_bodies.hpp"

namespace scree {

/// Pairs of shapes that may meet in this step, by the path that they take.
struct NamedPairs {
  std::vector<Pair> plain;    ///< each has a sphere first
  std::vector<Pair> general;  ///< each has a solid first
};

/// This rank's: those whose first shape on a free body is at home here.
NamedPairs find_named_pairs(const Interactions& interactions, const NamedBodies& named);

}  // namespace scree
