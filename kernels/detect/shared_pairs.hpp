// Contacts between named bodies on the fast path. The host finds them.
#pragma once

#include <vector>

#include "kernels/detect/search.hpp"

namespace scree {

/// `shapes` lists the pairs that may meet, each with a sphere first. The views are of host memory.
std::vector<TouchPair> find_shared_pairs(const Rules& rules, const SharedBodies& shared,
                                         const std::vector<Pair>& shapes);

}  // namespace scree
