// Vectors in space, of numbers or of SIMD batches.
#pragma once

#include "kernels/math/scalar.hpp"

namespace scree {

template <class T>
struct Vec3 {
  T x{};
  T y{};
  T z{};

  SCREE_INLINE T& operator[](int axis) { return axis == 0 ? x : (axis == 1 ? y : z); }
  SCREE_INLINE T operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
};

using Vec3d = Vec3<double>;
using Vec3f = Vec3<float>;

template <class T>
SCREE_INLINE bool operator==(const Vec3<T>& a, const Vec3<T>& b) {
  return a.x == b.x && a.y == b.y && a.z == b.z;
}

template <class T>
SCREE_INLINE Vec3<T> operator+(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class T>
SCREE_INLINE Vec3<T> operator-(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class T>
SCREE_INLINE Vec3<T> operator-(const Vec3<T>& a) {
  return {-a.x, -a.y, -a.z};
}

template <class T, class Factor>
SCREE_INLINE Vec3<T> operator*(const Vec3<T>& a, Factor factor) {
  return {a.x * factor, a.y * factor, a.z * factor};
}

template <class T>
SCREE_INLINE Vec3<T> operator/(const Vec3<T>& a, T divisor) {
  return {a.x / divisor, a.y / divisor, a.z / divisor};
}

template <class T>
SCREE_INLINE Vec3<T>& operator+=(Vec3<T>& a, const Vec3<T>& b) {
  return a = a + b;
}

/// The component-wise product.
template <class T>
SCREE_INLINE Vec3<T> scale(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}

template <class T>
SCREE_INLINE T dot(const Vec3<T>& a, const Vec3<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
SCREE_INLINE Vec3<T> cross(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// The 1-norm: an upper bound on the length that needs no square root.
template <class T>
SCREE_INLINE T taxicab_length(const Vec3<T>& a) {
  return std::fabs(a.x) + std::fabs(a.y) + std::fabs(a.z);
}

template <class T>
SCREE_INLINE T length(const Vec3<T>& a) {
  return root(dot(a, a));
}

template <class T>
SCREE_INLINE Vec3<T> lowest(const Vec3<T>& a, const Vec3<T>& b) {
  return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}

template <class T>
SCREE_INLINE Vec3<T> highest(const Vec3<T>& a, const Vec3<T>& b) {
  return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}

/// The projection of `a` onto the plane with this unit normal.
SCREE_INLINE Vec3d tangential_part(const Vec3d& a, const Vec3d& normal) {
  return a - normal * dot(a, normal);
}

SCREE_INLINE Vec3f to_float(const Vec3d& a) {
  return {static_cast<float>(a.x), static_cast<float>(a.y), static_cast<float>(a.z)};
}

SCREE_INLINE Vec3d to_double(const Vec3f& a) { return {a.x, a.y, a.z}; }

SCREE_INLINE bool is_finite(const Vec3d& a) {
  return std::fabs(a.x) < infinity && std::fabs(a.y) < infinity && std::fabs(a.z) < infinity;
}

}  // namespace scree
