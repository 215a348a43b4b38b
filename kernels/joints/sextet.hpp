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

// A GPU would copy memory of an unknown alignment byte by byte.
SCREE_INLINE Duet duet_at(const double* place) { return {place[0], place[1]}; }
SCREE_INLINE void put_duet(const Duet& two, double* place) {
  place[0] = two[0];
  place[1] = two[1];
}
#else
using Duet [[gnu::vector_size(16)]] = double;

SCREE_INLINE Duet duet_at(const double* place) {
  Duet two;
  std::memcpy(&two, place, sizeof two);
  return two;
}
SCREE_INLINE void put_duet(const Duet& two, double* place) { std::memcpy(place, &two, sizeof two); }
#endif

SCREE_INLINE double total(const Duet& a) { return a[0] + a[1]; }

struct Sextet {
  Duet a{};
  Duet b{};
  Duet c{};

  SCREE_INLINE static Sextet at(const double* place) {
    return {duet_at(place), duet_at(place + 2), duet_at(place + 4)};
  }
  /// Loads a Screw. For one that is in memory, this is faster than `of`.
  SCREE_INLINE static Sextet at(const Screw* screw) {
    static_assert(sizeof(Screw) == 6 * sizeof(double));
    return at(reinterpret_cast<const double*>(screw));
  }
  SCREE_INLINE static Sextet of(const Screw& screw) {
    return {Duet{screw.linear.x, screw.linear.y}, Duet{screw.linear.z, screw.angular.x},
            Duet{screw.angular.y, screw.angular.z}};
  }

  SCREE_INLINE void put(double* place) const {
    put_duet(a, place);
    put_duet(b, place + 2);
    put_duet(c, place + 4);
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

/// Partial sums of the dot product, which `total` completes.
SCREE_INLINE Duet products(const Sextet& x, const Sextet& y) {
  return x.a * y.a + x.b * y.b + x.c * y.c;
}

}  // namespace scree
