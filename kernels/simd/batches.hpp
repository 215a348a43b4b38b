// SIMD batches for the instruction set that this file is compiled for, and the transposes between
// the rows of bodies and the lanes of contacts.
#pragma once

#include <cstring>
#include <utility>

#include "kernels/device/lanes.hpp"
#include "kernels/solve/contact_law.hpp"

#ifdef __SSE2__
#include <immintrin.h>
#endif

namespace scree {

#if defined(__AVX512F__)
inline constexpr Index lanes = 16;
#elif defined(__AVX2__)
inline constexpr Index lanes = 8;
#else
inline constexpr Index lanes = 4;
#endif

// The compiler's own vector types take the operators of a float, so one template serves both.
using BatchMask = std::int32_t __attribute__((vector_size(4 * lanes)));
using BatchBits = std::uint32_t __attribute__((vector_size(4 * lanes)));
using Floats = float __attribute__((vector_size(4 * lanes)));
/// A Row as one vector.
using Eight = float __attribute__((vector_size(32), may_alias));
using EightFloats = float __attribute__((vector_size(32)));

template <>
SCREE_INLINE Floats root(Floats value) {
#if defined(__AVX512F__)
  return _mm512_maskz_sqrt_ps(0xffff, value);
#elif defined(__AVX2__)
  return _mm256_sqrt_ps(value);
#elif defined(__SSE2__)
  return _mm_sqrt_ps(value);
#else
  return Floats{root(value[0]), root(value[1]), root(value[2]), root(value[3])};
#endif
}

template <>
struct Lanes<Floats> {
  static constexpr Index count = lanes;

  SCREE_INLINE static float get(Floats value, Index lane) { return value[lane]; }
  SCREE_INLINE static bool is_set(BatchMask mask, Index lane) { return mask[lane] != 0; }

  template <template <class> class Record, class OfLane>
  SCREE_INLINE static Record<Floats> collect(const OfLane& of_lane) {
    constexpr Index fields = sizeof(Record<float>) / sizeof(float);
    float values[lanes][fields];
    SCREE_UNROLL
    for (Index lane = 0; lane < lanes; ++lane) {
      const Record<float> one = of_lane(lane);
      std::memcpy(values[lane], &one, sizeof one);
    }
    Record<Floats> record;
    SCREE_UNROLL
    for (Index field = 0; field < fields; ++field)
      reinterpret_cast<Floats*>(&record)[field] =
          column(values, field, std::make_index_sequence<lanes>{});
    return record;
  }

  SCREE_INLINE static Floats exchange(Span<std::uint8_t> bytes, Floats value) {
    using Bytes = std::uint8_t __attribute__((vector_size(lanes)));
    const Bytes now = __builtin_convertvector(__builtin_convertvector(value, BatchMask), Bytes);
    Bytes before{};
    if (bytes.size == lanes) {
      std::memcpy(&before, bytes.data, lanes);
      std::memcpy(bytes.data, &now, lanes);
    } else {
      std::memcpy(&before, bytes.data, bytes.size);
      std::memcpy(bytes.data, &now, bytes.size);
    }
    return __builtin_convertvector(__builtin_convertvector(before, BatchMask), Floats);
  }

  SCREE_INLINE static Floats larger(Floats a, Floats b) {
    return reinterpret_cast<Floats>(
        max(reinterpret_cast<BatchBits>(a), reinterpret_cast<BatchBits>(b)));
  }

  SCREE_INLINE static void raise(std::uint32_t& bits, Floats value) {
    const auto each = reinterpret_cast<BatchBits>(value);
    if (!any_lane(each > __atomic_load_n(&bits, __ATOMIC_RELAXED))) return;
    for (Index lane = 0; lane < lanes; ++lane) atomic_max(bits, each[lane]);
  }

 private:
  template <class Values, std::size_t... lane>
  SCREE_INLINE static Floats column(const Values& values, Index field,
                                    std::index_sequence<lane...> /*all*/) {
    return Floats{values[lane][field]...};
  }
};

/// Whether some lane has one of these bits.
SCREE_INLINE bool has_any_bit(BatchMask value, std::uint32_t bits) {
  const BatchMask wanted = BatchMask{} + static_cast<std::int32_t>(bits);
#if defined(__AVX512F__)
  return _mm512_test_epi32_mask(__m512i(value), __m512i(wanted)) != 0;
#elif defined(__AVX2__)
  return _mm256_testz_si256(__m256i(value), __m256i(wanted)) == 0;
#else
  return any_lane((value & wanted) != 0);
#endif
}

/// `a + b * signs`. The product is exact, so fusing it changes no bit.
template <class Vector>
SCREE_INLINE Vector plus_signed(Vector a, Vector b, Vector signs) {
#ifdef __AVX512F__
  if constexpr (sizeof(Vector) == 64) return _mm512_fmadd_ps(b, signs, a);
#endif
#ifdef __FMA__
  if constexpr (sizeof(Vector) == 32) return _mm256_fmadd_ps(b, signs, a);
#endif
  return a + b * signs;
}

#ifdef __AVX2__

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lane numbers
#ifdef __AVX512F__

// A bundle is a vector of rows: here those of two lanes, `bundles` apart.
using Bundle = Floats;

SCREE_INLINE Bundle bundle_of(Eight low, Eight high) {
  return _mm512_maskz_insertf32x8(0xffff, _mm512_castps256_ps512(low), high, 1);
}

SCREE_INLINE Eight row_of(Bundle bundle, bool is_high) {
  return is_high ? __builtin_shufflevector(bundle, bundle, 8, 9, 10, 11, 12, 13, 14, 15)
                 : __builtin_shufflevector(bundle, bundle, 0, 1, 2, 3, 4, 5, 6, 7);
}

#define SCREE_IN_FOURS(a, b, i, j, k, l)                                                     \
  __builtin_shufflevector(a, b, i, j, k, l, i + 4, j + 4, k + 4, l + 4, i + 8, j + 8, k + 8, \
                          l + 8, i + 12, j + 12, k + 12, l + 12)
#define SCREE_HALVES(a, b, i)                                                                  \
  __builtin_shufflevector(a, b, i, i + 1, i + 2, i + 3, i + 16, i + 17, i + 18, i + 19, i + 8, \
                          i + 9, i + 10, i + 11, i + 24, i + 25, i + 26, i + 27)

#else

using Bundle = Floats;

SCREE_INLINE Bundle bundle_of(Eight row, Eight /*high*/) { return row; }
SCREE_INLINE Eight row_of(Bundle bundle, bool /*is_high*/) { return bundle; }

#define SCREE_IN_FOURS(a, b, i, j, k, l) \
  __builtin_shufflevector(a, b, i, j, k, l, i + 4, j + 4, k + 4, l + 4)
#define SCREE_HALVES(a, b, i) \
  __builtin_shufflevector(a, b, i, i + 1, i + 2, i + 3, i + 8, i + 9, i + 10, i + 11)

#endif
// NOLINTEND(bugprone-macro-parentheses)

inline constexpr Index bundles = 8;

/// Transposes each 4×4 matrix of which four vectors hold a row.
SCREE_INLINE void transpose_fours(const Floats* in, Floats* out) {
  constexpr int b = lanes;
  const Floats low01 = SCREE_IN_FOURS(in[0], in[1], 0, b, 1, b + 1);
  const Floats high01 = SCREE_IN_FOURS(in[0], in[1], 2, b + 2, 3, b + 3);
  const Floats low23 = SCREE_IN_FOURS(in[2], in[3], 0, b, 1, b + 1);
  const Floats high23 = SCREE_IN_FOURS(in[2], in[3], 2, b + 2, 3, b + 3);
  out[0] = SCREE_IN_FOURS(low01, low23, 0, 1, b, b + 1);
  out[1] = SCREE_IN_FOURS(low01, low23, 2, 3, b + 2, b + 3);
  out[2] = SCREE_IN_FOURS(high01, high23, 0, 1, b, b + 1);
  out[3] = SCREE_IN_FOURS(high01, high23, 2, 3, b + 2, b + 3);
}

/// Within each group of eight floats: the first four of `a` and of `b`, or the last four of each.
SCREE_INLINE Floats low_halves(Floats a, Floats b) { return SCREE_HALVES(a, b, 0); }
SCREE_INLINE Floats high_halves(Floats a, Floats b) { return SCREE_HALVES(a, b, 4); }

SCREE_INLINE RowLanes<Floats> to_lanes(const Bundle* rows) {
  Floats first[4];
  Floats second[4];
  transpose_fours(rows, first);
  transpose_fours(rows + 4, second);
  return {{low_halves(first[0], second[0]), low_halves(first[1], second[1]),
           low_halves(first[2], second[2])},
          {high_halves(first[0], second[0]), high_halves(first[1], second[1]),
           high_halves(first[2], second[2])}};
}

/// The floats between `linear` and `spin`.
SCREE_INLINE Floats fourth_floats(const Bundle* rows) {
  Floats first[4];
  Floats second[4];
  transpose_fours(rows, first);
  transpose_fours(rows + 4, second);
  return low_halves(first[3], second[3]);
}

SCREE_INLINE void to_rows(const RowLanes<Floats>& in, Bundle* rows) {
  const Floats first[4] = {low_halves(in.linear.x, in.spin.x), low_halves(in.linear.y, in.spin.y),
                           low_halves(in.linear.z, in.spin.z), Floats{}};
  const Floats second[4] = {high_halves(in.linear.x, in.spin.x),
                            high_halves(in.linear.y, in.spin.y),
                            high_halves(in.linear.z, in.spin.z), Floats{}};
  transpose_fours(first, rows);
  transpose_fours(second, rows + 4);
}

#else

using Bundle = EightFloats;
inline constexpr Index bundles = lanes;

SCREE_INLINE Bundle bundle_of(Eight row, Eight /*high*/) { return row; }
SCREE_INLINE Eight row_of(Bundle bundle, bool /*is_high*/) { return bundle; }

SCREE_INLINE RowLanes<Floats> to_lanes(const Bundle* rows) {
  const auto column = [&](int i) SCREE_INLINE_LAMBDA {
    return Floats{rows[0][i], rows[1][i], rows[2][i], rows[3][i]};
  };
  return {{column(0), column(1), column(2)}, {column(4), column(5), column(6)}};
}

SCREE_INLINE Floats fourth_floats(const Bundle* rows) {
  return Floats{rows[0][3], rows[1][3], rows[2][3], rows[3][3]};
}

SCREE_INLINE void to_rows(const RowLanes<Floats>& in, Bundle* rows) {
#pragma GCC unroll 4
  for (Index i = 0; i < lanes; ++i) {
    rows[i] = Bundle{in.linear.x[i], in.linear.y[i], in.linear.z[i], 0,
                     in.spin.x[i],   in.spin.y[i],   in.spin.z[i],   0};
  }
}

#endif

}  // namespace scree
