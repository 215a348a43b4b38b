// A cube root that gives the same bits on every CPU and GPU, for one float or a SIMD batch.
#pragma once

#include "kernels/math/scalar.hpp"

namespace scree {

/// The cube root of x > 0: two steps of Halley's method from the guess x^(1/4 + 1/16 + 1/64).
template <class Real>
SCREE_INLINE Real cube_root(Real x) {
  const Real fourth = root(root(x));
  const Real sixteenth = root(root(fourth));
  Real y = fourth * sixteenth * root(root(sixteenth));
  for (int step = 0; step < 2; ++step) {
    const Real cube = y * y * y;
    y *= (cube + 2 * x) / (2 * cube + x);
  }
  return y;
}

}  // namespace scree
