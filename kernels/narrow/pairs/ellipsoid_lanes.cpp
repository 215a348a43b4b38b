// This file is compiled once for each instruction set, so it may call no function that is not
// inlined.
#include "kernels/narrow/pairs/ellipsoid_lanes.hpp"

#ifdef __SSE2__
#include <immintrin.h>
#endif

#ifndef SCREE_APPROACH_NORMALS
#define SCREE_APPROACH_NORMALS approach_normals_baseline
#endif

namespace scree {
namespace {

#ifdef __AVX2__
constexpr Index doubles_a_vector = 4;
#else
constexpr Index doubles_a_vector = 2;
#endif
using Doubles = double __attribute__((vector_size(8 * doubles_a_vector)));

SCREE_INLINE Doubles roots_of(Doubles a) {
#if defined(__AVX2__)
  return _mm256_sqrt_pd(a);
#elif defined(__SSE2__)
  return _mm_sqrt_pd(a);
#else
  return Doubles{root(a[0]), root(a[1])};
#endif
}

/// Two SIMD vectors, used as one. Each Newton step waits for the roots and quotients of the last,
/// and the second, independent vector hides that latency.
struct DoubleLanes {
  static constexpr Index count = 2 * doubles_a_vector;

  Doubles low;
  Doubles high;

  SCREE_INLINE double operator[](Index lane) const {
    return lane < doubles_a_vector ? low[lane] : high[lane - doubles_a_vector];
  }

  friend SCREE_INLINE DoubleLanes operator+(const DoubleLanes& a, const DoubleLanes& b) {
    return {a.low + b.low, a.high + b.high};
  }
  friend SCREE_INLINE DoubleLanes operator-(const DoubleLanes& a, const DoubleLanes& b) {
    return {a.low - b.low, a.high - b.high};
  }
  friend SCREE_INLINE DoubleLanes operator*(const DoubleLanes& a, const DoubleLanes& b) {
    return {a.low * b.low, a.high * b.high};
  }
  friend SCREE_INLINE DoubleLanes operator/(double a, const DoubleLanes& b) {
    return {a / b.low, a / b.high};
  }
  friend SCREE_INLINE DoubleLanes operator-(const DoubleLanes& a) { return {-a.low, -a.high}; }
  friend SCREE_INLINE DoubleLanes root(const DoubleLanes& a) {
    return {roots_of(a.low), roots_of(a.high)};
  }
  friend SCREE_INLINE DoubleLanes max(const DoubleLanes& a, const DoubleLanes& b) {
    return {a.low > b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
  }
};

/// `field(pair)` picks one number of each pair.
template <class Field>
SCREE_INLINE DoubleLanes number_lanes(const EllipsoidPair<double>* pairs, const Field& field) {
  DoubleLanes numbers{};
#pragma GCC unroll 4
  for (Index lane = 0; lane < doubles_a_vector; ++lane) {
    numbers.low[lane] = field(pairs[lane]);
    numbers.high[lane] = field(pairs[lane + doubles_a_vector]);
  }
  return numbers;
}

template <class Field>
SCREE_INLINE Vec3<DoubleLanes> vector_lanes(const EllipsoidPair<double>* pairs,
                                            const Field& field) {
  return {number_lanes(pairs, [&](const auto& pair) { return field(pair).x; }),
          number_lanes(pairs, [&](const auto& pair) { return field(pair).y; }),
          number_lanes(pairs, [&](const auto& pair) { return field(pair).z; })};
}

SCREE_INLINE EllipsoidPair<DoubleLanes> pair_lanes(const EllipsoidPair<double>* pairs) {
  return {{vector_lanes(pairs, [](const auto& pair) { return pair.a.diagonal; }),
           vector_lanes(pairs, [](const auto& pair) { return pair.a.off; })},
          {vector_lanes(pairs, [](const auto& pair) { return pair.b.diagonal; }),
           vector_lanes(pairs, [](const auto& pair) { return pair.b.off; })},
          vector_lanes(pairs, [](const auto& pair) { return pair.offset; }),
          number_lanes(pairs, [](const auto& pair) { return pair.roundness; }),
          number_lanes(pairs, [](const auto& pair) { return pair.span; })};
}

SCREE_INLINE Vec3d in_lane(const Vec3<DoubleLanes>& a, Index lane) {
  return {a.x[lane], a.y[lane], a.z[lane]};
}

}  // namespace

__attribute__((flatten)) void SCREE_APPROACH_NORMALS(EllipsoidBatch& batch) {
  for (Index first = 0; first < EllipsoidBatch::size; first += DoubleLanes::count) {
    const EllipsoidSlab<DoubleLanes> slab = approach_normal(pair_lanes(batch.pairs + first));
    const Vec3<DoubleLanes> point = -slab.on_a;
    const DoubleLanes squared_residual = dot(slab.residual, slab.residual);
#pragma GCC unroll 8
    for (Index lane = 0; lane < DoubleLanes::count; ++lane) {
      batch.found[first + lane] = {in_lane(slab.normal, lane), slab.distance[lane],
                                   in_lane(point, lane)};
      batch.squared_residuals[first + lane] = squared_residual[lane];
    }
  }
}

}  // namespace scree
