// The projections onto the impulses that friction allows, for floats, SIMD batches and doubles.
#pragma once

#include "kernels/math/scalar.hpp"

namespace scree {

/// The factor, at most 1, that scales a vector of this non-zero `size` into a disc of this
/// `radius`.
template <class Real>
SCREE_INLINE Real share_within(Real radius, Real size) {
  return min(Real{} + 1.0F, radius / size);
}

/// The normal part of the projection onto the friction cone, if that is positive. The metric is
/// that of the step lengths, of which the tangential one is `tangent_ratio` × the normal one.
template <class Real>
SCREE_INLINE Real lifted_onto_cone(Real normal, Real tangent_size, Real friction,
                                   float tangent_ratio) {
  const Real lift = friction * (1 / tangent_ratio);
  return max(normal, (normal + lift * tangent_size) / (lift * friction + 1.0F));
}

}  // namespace scree
