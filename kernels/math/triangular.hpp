// Upper triangular matrices: the edges of a periodic cell, its strains and its velocity gradient.
#pragma once

#include "kernels/math/vec3.hpp"

namespace scree {

template <class T>
struct Triangular {
  Vec3<T> diagonal;
  Vec3<T> above;  ///< the entries xy, xz and yz

  /// `Real` may be a SIMD batch.
  template <class Real>
  SCREE_INLINE Vec3<Real> operator*(const Vec3<Real>& a) const {
    return {a.x * diagonal.x + a.y * above.x + a.z * above.y, a.y * diagonal.y + a.z * above.z,
            a.z * diagonal.z};
  }
};

using Triangular3d = Triangular<double>;

SCREE_INLINE Triangular3d operator+(const Triangular3d& a, const Triangular3d& b) {
  return {a.diagonal + b.diagonal, a.above + b.above};
}

SCREE_INLINE Triangular3d operator-(const Triangular3d& a, const Triangular3d& b) {
  return {a.diagonal - b.diagonal, a.above - b.above};
}

SCREE_INLINE Triangular3d scaled(const Triangular3d& a, double factor) {
  return {a.diagonal * factor, a.above * factor};
}

SCREE_INLINE Triangular3d product(const Triangular3d& a, const Triangular3d& b) {
  const Vec3d y = a * Vec3d{b.above.x, b.diagonal.y, 0};
  const Vec3d z = a * Vec3d{b.above.y, b.above.z, b.diagonal.z};
  return {{a.diagonal.x * b.diagonal.x, y.y, z.z}, {y.x, z.x, z.y}};
}

SCREE_INLINE Triangular3d inverse(const Triangular3d& a) {
  const Vec3d per{1 / a.diagonal.x, 1 / a.diagonal.y, 1 / a.diagonal.z};
  const auto [xy, xz, yz] = a.above;
  return {per, {-xy * per.x * per.y, (xy * yz * per.y - xz) * per.x * per.z, -yz * per.y * per.z}};
}

/// An upper bound on the spectral norm: the matrix lengthens no vector by more than this factor.
SCREE_INLINE double norm_bound(const Triangular3d& a) {
  const Vec3d sizes = highest(a.diagonal, -a.diagonal);
  return max(sizes.x, max(sizes.y, sizes.z)) + length(a.above);
}

SCREE_INLINE Triangular<float> to_float(const Triangular3d& a) {
  return {to_float(a.diagonal), to_float(a.above)};
}

}  // namespace scree
