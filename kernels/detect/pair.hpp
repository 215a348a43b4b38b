#pragma once

#include "kernels/math/scalar.hpp"

namespace scree {

/// The two ends of a contact. An end below the number of spheres is a sphere; the ends after those
/// are touches. Each end has a row of its own in the solver.
struct alignas(8) Pair {
  Index a = 0;
  Index b = 0;
};

}  // namespace scree
