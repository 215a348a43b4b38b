// The six numbers of a screw, in pairs that a CPU works on at once.
#pragma once

#include <cstring>

#include "kernels/bodies/shared_body.hpp"

namespace scree {

#ifdef __CUDA_ARCH__
struct alignas(16) Duet {
  double of[2];

  SCREE_INLINE double operator[](int i) const { return of[i]; }
  SCREE_INLINE Duet operator+(const Duet& b) const { return {of[0] + b[0], of[1] + b[1]}; }
  SCREE_INLINE Duet operator*(const Duet& b) const { return {of[0] * b[0], of[1] * b[1]}; }
};
#else
using Duet [[gnu::vector_size(16)]] = double;
#endif

SCREE_INLINE double total(const Duet& a) { return a[0] + a[1]; }

struct Sextet {
  Duet a{};
  Duet b{};
  Duet c{};

  /// From a Screw, or from six doubles in a row.
  SCREE_INLINE static Sextet at(const void* place) {
    const auto pair = [&](int i) SCREE_ALWAYS {
      Duet two;
      memcpy(&two, static_cast<const char*>(place) + i * sizeof two, sizeof two);
      return two;
    };
    return {pair(0), pair(1), pair(2)};
  }
  SCREE_INLINE static Sextet of(const Screw& screw) {
    return {Duet{screw.linear.x, screw.linear.y}, Duet{screw.linear.z, screw.angular.x},
            Duet{screw.angular.y, screw.angular.z}};
  }

  SCREE_INLINE void put(double* place) const {
    memcpy(place, &a, sizeof a);
    memcpy(place + 2, &b, sizeof b);
    memcpy(place + 4, &c, sizeof c);
  }
  [[nodiscard]] SCREE_INLINE Screw screw() const {
    return {{a[0], a[1], b[0]}, {b[1], c[0], c[1]}};
  }
};

SCREE_INLINE Sextet operator+(const Sextet& x, const Sextet& y) {
  return {x.a + y.a, x.b + y.b, x.c + y.c};
}

SCREE_INLINE Sextet operator*(const Sextet& x, double factor) {
  const Duet both{factor, factor};
  return {x.a * both, x.b * both, x.c * both};
}

/// Their `total` is the dot product.
SCREE_INLINE Duet products(const Sextet& x, const Sextet& y) {
  return x.a * y.a + x.b * y.b + x.c * y.c;
}

}  // namespace scree
