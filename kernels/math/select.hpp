// Branch-free selection, for one number or for each lane of a SIMD batch.
#pragma once

#include <cstring>

#include "kernels/math/vec3.hpp"

namespace scree {

template <class Mask, class Real>
SCREE_INLINE Vec3<Real> where(Mask mask, const Vec3<Real>& a, const Vec3<Real>& b) {
  return {mask ? a.x : b.x, mask ? a.y : b.y, mask ? a.z : b.z};
}

template <class Real>
SCREE_INLINE Real magnitude(Real value) {
  return max(value, -value);
}

/// Whether a comparison holds in any lane.
template <class Mask>
SCREE_INLINE bool any_lane(Mask mask) {
  if constexpr (sizeof(Mask) == sizeof(bool)) {
    return mask;
  } else {
    std::uint64_t words[sizeof(Mask) / sizeof(std::uint64_t)];
    memcpy(words, &mask, sizeof mask);
    std::uint64_t bits = 0;
    for (const std::uint64_t word : words) bits |= word;
    return bits != 0;
  }
}

/// Whether an offset is shorter than the `range` along each axis.
template <class Real, class Bound>
SCREE_INLINE auto is_within(const Vec3<Real>& offset, const Vec3<Bound>& range) {
  return magnitude(offset.x) < range.x && magnitude(offset.y) < range.y &&
         magnitude(offset.z) < range.z;
}

}  // namespace scree
