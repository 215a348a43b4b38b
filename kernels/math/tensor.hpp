// Symmetric matrices, such as a body's inertia.
#pragma once

#include "kernels/math/pose.hpp"
#include "kernels/math/select.hpp"

namespace scree {

/// A 3×3 matrix, stored as rows.
struct Tensor {
  Vec3d x;
  Vec3d y;
  Vec3d z;
};

SCREE_INLINE Tensor isotropic(double value) {
  return {{value, 0, 0}, {0, value, 0}, {0, 0, value}};
}

SCREE_INLINE Vec3d operator*(const Tensor& tensor, const Vec3d& a) {
  return {dot(tensor.x, a), dot(tensor.y, a), dot(tensor.z, a)};
}

SCREE_INLINE Tensor operator+(const Tensor& a, const Tensor& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

/// The symmetric part of a bᵀ.
SCREE_INLINE Tensor dyad(const Vec3d& a, const Vec3d& b) {
  return {(b * a.x + a * b.x) * 0.5, (b * a.y + a * b.y) * 0.5, (b * a.z + a * b.z) * 0.5};
}

SCREE_INLINE double trace_of_product(const Tensor& a, const Tensor& b) {
  return dot(a.x, b.x) + dot(a.y, b.y) + dot(a.z, b.z);
}

SCREE_INLINE Tensor scaled(const Tensor& tensor, double factor) {
  return {tensor.x * factor, tensor.y * factor, tensor.z * factor};
}

SCREE_INLINE Tensor inverse(const Tensor& tensor) {
  const Vec3d first = cross(tensor.y, tensor.z);
  return scaled({first, cross(tensor.z, tensor.x), cross(tensor.x, tensor.y)},
                1 / dot(tensor.x, first));
}

/// R T Rᵀ: converts a tensor from the axes of a body with the orientation `q` to world axes.
SCREE_INLINE Tensor rotate(const Quaternion& q, const Tensor& tensor) {
  const auto column = [&](const Vec3d& axis) {
    return rotate(q, tensor * rotate(inverse(q), axis));
  };
  return {column({1, 0, 0}), column({0, 1, 0}), column({0, 0, 1})};
}

/// The larger eigenvalue of the symmetric 2×2 matrix with the diagonal p, q, given the square of
/// its off-diagonal entry.
template <class Real>
SCREE_INLINE Real larger_eigenvalue(Real p, Real q, Real coupling_squared) {
  return (p + q) / 2 + root(square(p - q) / 4 + coupling_squared);
}

/// The largest absolute row sum, which is an upper bound on the eigenvalues.
template <class Matrix>
SCREE_INLINE auto largest_row_sum(const Matrix& tensor) {
  const auto sum = [](const auto& row) SCREE_INLINE_LAMBDA {
    return magnitude(row.x) + magnitude(row.y) + magnitude(row.z);
  };
  return max(sum(tensor.x), max(sum(tensor.y), sum(tensor.z)));
}

}  // namespace scree
