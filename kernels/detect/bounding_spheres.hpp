// A quick test of which spheres may reach a given one, eight at a time.
#pragma once

#include "kernels/detect/envelope.hpp"
#include "kernels/device/atomic.hpp"

#if defined(__SSE2__) && !defined(__CUDACC__)
#include <emmintrin.h>
#define SCREE_TESTS_FOUR_BOUNDS
#endif

namespace scree {

/// A sphere's reach in floats, relative to the grid's origin and padded for rounding. The test is
/// conservative: it passes every pair that the narrow phase could accept.
template <class Real>
struct BoundingSphere {
  Vec3<Real> centre;
  Real radius;
};

SCREE_INLINE BoundingSphere<float> bounding_sphere(const Vec3d& centre, double reach) {
  const double size = taxicab_length(centre) + reach;
  return {to_float(centre), static_cast<float>(reach + 0x1p-20 * size)};
}

template <class Real>
SCREE_INLINE auto are_apart(const BoundingSphere<float>& a, const BoundingSphere<Real>& b) {
  const Vec3<Real> offset{b.centre.x - a.centre.x, b.centre.y - a.centre.y,
                          b.centre.z - a.centre.z};
  return dot(offset, offset) > square(b.radius + a.radius);
}

/// The bounds of the sorted spheres, in four columns. `Float` is float, const or not.
template <class Float>
class BoundColumns {
 public:
  static constexpr Index window = 8;

  /// A window may run past the last bound.
  static Index size_for(Index count) { return 4 * (count + window); }

  BoundColumns() = default;
  explicit BoundColumns(Span<Float> values) : values_(values.data), length_(values.size / 4) {}

  SCREE_INLINE void set(Index i, const BoundingSphere<float>& bound) const {
    *at(0, i) = bound.centre.x;
    *at(1, i) = bound.centre.y;
    *at(2, i) = bound.centre.z;
    *at(3, i) = bound.radius;
  }

  SCREE_INLINE BoundingSphere<float> operator[](Index i) const {
    return {{*at(0, i), *at(1, i), *at(2, i)}, *at(3, i)};
  }

  /// Bit k of the result says whether the bound `first + k` may meet `bound`, for k < `count`.
  [[nodiscard]] SCREE_INLINE std::uint32_t near(const BoundingSphere<float>& bound, Index first,
                                                Index count) const {
    std::uint32_t apart = 0;
#ifdef SCREE_TESTS_FOUR_BOUNDS
    using Four = float __attribute__((vector_size(16)));
    for (std::size_t k = 0; k < window; k += 4) {
      const auto four = [&](int column) -> Four { return _mm_loadu_ps(at(column, first + k)); };
      const auto lanes =
          are_apart(bound, BoundingSphere<Four>{{four(0), four(1), four(2)}, four(3)});
      apart |= static_cast<std::uint32_t>(_mm_movemask_ps(reinterpret_cast<__m128>(lanes))) << k;
    }
#else
    for (Index k = 0; k < count; ++k)
      apart |= (are_apart(bound, (*this)[first + k]) ? 1U : 0U) << k;
#endif
    return ~apart & ((1U << count) - 1);
  }

 private:
  [[nodiscard]] SCREE_INLINE Float* at(std::size_t column, std::size_t i) const {
    assert(i < length_);
    return values_ + column * length_ + i;
  }

  Float* values_ = nullptr;
  std::size_t length_ = 0;
};

/// Buffers the hits of several windows, since a CPU predicts one loop over all better than one loop
/// for each. A GPU would have to spill the buffer to memory, so it takes one window at a time.
class NearWindows {
 public:
  SCREE_INLINE void add(Index first, std::uint32_t near) {
    firsts_[count_] = first;
    bits_ |= std::uint64_t{near} << (window * count_++);
  }

  [[nodiscard]] SCREE_INLINE bool is_full() const { return count_ == most_windows; }

  template <class Visit>
  SCREE_INLINE void drain(const Visit& visit) {
    for (; bits_ != 0; bits_ &= bits_ - 1) {
#ifdef __CUDA_ARCH__
      visit(firsts_[0] + __ffs(static_cast<int>(bits_)) - 1);
#else
      const auto bit = static_cast<Index>(__builtin_ctzll(bits_));
      visit(firsts_[bit / window] + bit % window);
#endif
    }
    count_ = 0;
  }

 private:
  static constexpr Index window = BoundColumns<float>::window;
#ifdef __CUDA_ARCH__
  static constexpr Index most_windows = 1;
#else
  static constexpr Index most_windows = 64 / window;
#endif

  Index firsts_[most_windows] = {};
  Index count_ = 0;
  std::uint64_t bits_ = 0;
};

}  // namespace scree
