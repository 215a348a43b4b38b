// Newton's method for several pairs of ellipsoids at once, in the lanes of a CPU's vectors.
#pragma once

#include "kernels/narrow/pairs/ellipsoid_pair.hpp"

namespace scree {

struct EllipsoidBatch {
  static constexpr Index size = 8;

  EllipsoidPair<double> pairs[size];
  /// The results of `approach_normal`: the slab's normal and distance with the point -p_a, and
  /// |r|².
  Separation found[size];
  double squared_residuals[size];
};

/// The same function for two instruction sets. The second is built for x86-64 only.
void approach_normals_baseline(EllipsoidBatch& batch);
void approach_normals_avx2(EllipsoidBatch& batch);

}  // namespace scree
