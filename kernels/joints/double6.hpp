// The six numbers of a screw, in pairs that a CPU works on at once.
#pragma once

#include <cstring>

#include "kernels/bodies/shared_body.hpp"

namespace scree {

#ifdef __CUDA_ARCH__
struct alignas(16) Double2 {
  double of[2];

  SCREE_INLINE double operator[](int i) const { return of[i]; }
  SCREE_INLINE Double2 operator+(const Double2& b) const { return {of[0] + b[0], of[1] + b[1]}; }
  SCREE_INLINE Double2 operator*(const Double2& b) const { return {of[0] * b[0], of[1] * b[1]}; }
};

// A GPU would copy memory of an unknown alignment byte by byte.
SCREE_INLINE Double2 load_double2(const double* place) { return {place[0], place[1]}; }
SCREE_INLINE void store_double2(const Double2& two, double* place) {
  place[0] = two[0];
  place[1] = two[1];
}
#else
using Double2 [[gnu::vector_size(16)]] = double;

SCREE_INLINE Double2 load_double2(const double* place) {
  Double2 two;
  std::memcpy(&two, place, sizeof two);
  return two;
}
SCREE_INLINE void store_double2(const Double2& two, double* place) {
  std::memcpy(place, &two, sizeof two);
}
#endif

SCREE_INLINE double total(const Double2& a) { return a[0] + a[1]; }

struct Double6 {
  Double2 a{};
  Double2 b{};
  Double2 c{};

  SCREE_INLINE static Double6 at(const double* place) {
    return {load_double2(place), load_double2(place + 2), load_double2(place + 4)};
  }
  /// Loads a Screw. For one that is in memory, this is faster than `of`.
  SCREE_INLINE static Double6 at(const Screw* screw) {
    static_assert(sizeof(Screw) == 6 * sizeof(double));
    return at(reinterpret_cast<const double*>(screw));
  }
  SCREE_INLINE static Double6 of(const Screw& screw) {
    return {Double2{screw.linear.x, screw.linear.y}, Double2{screw.linear.z, screw.angular.x},
            Double2{screw.angular.y, screw.angular.z}};
  }

  SCREE_INLINE void put(double* place) const {
    store_double2(a, place);
    store_double2(b, place + 2);
    store_double2(c, place + 4);
  }
  [[nodiscard]] SCREE_INLINE Screw screw() const {
    return {{a[0], a[1], b[0]}, {b[1], c[0], c[1]}};
  }
};

SCREE_INLINE Double6 operator+(const Double6& x, const Double6& y) {
  return {x.a + y.a, x.b + y.b, x.c + y.c};
}

SCREE_INLINE Double6 operator*(const Double6& x, double factor) {
  const Double2 both{factor, factor};
  return {x.a * both, x.b * both, x.c * both};
}

/// Partial sums of the dot product, which `total` completes.
SCREE_INLINE Double2 products(const Double6& x, const Double6& y) {
  return x.a * y.a + x.b * y.b + x.c * y.c;
}

}  // namespace scree
