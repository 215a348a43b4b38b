// The projections onto the impulses that friction allows, for floats, SIMD batches and doubles.
#pragma once

#include "kernels/math/scalar.hpp"

namespace scree {

/// The factor that brings a vector of this size, which is not zero, into a disc.
template <class Real>
SCREE_INLINE Real share_within(Real radius, Real size) {
  return min(Real{} + 1.0F, radius / size);
}

/// The normal part of the cone's nearest point, if that is positive. Distance is measured in steps,
/// of which the tangential one is `tangent_ratio` of the normal one.
template <class Real>
SCREE_INLINE Real lifted_onto_cone(Real normal, Real tangent_size, Real friction,
                                   float tangent_ratio) {
  const Real lift = friction * (1 / tangent_ratio);
  return max(normal, (normal + lift * tangent_size) / (lift * friction + 1.0F));
}

}  // namespace scree
