#pragma once

#include "kernels/math/scalar.hpp"

namespace scree {

/// The two ends of a contact, as rows of the solver. The rows of the spheres come first, and those
/// of the named bodies after them.
struct alignas(8) Pair {
  Index a = 0;
  Index b = 0;
};

}  // namespace scree
