// Arithmetic that gives the same bits on every CPU and GPU, for one number or a SIMD batch.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

// Marks a function that kernels call. Inlining is forced, so that the linker never has to choose
// between copies that were compiled for different instruction sets.
#ifdef __CUDACC__
#define SCREE_INLINE __host__ __device__ __forceinline__
#else
#define SCREE_INLINE __attribute__((always_inline)) inline
#endif

// The same for a lambda within such a function.
#define SCREE_INLINE_LAMBDA __attribute__((always_inline))

// Marks a function that kernels call but that is too long to inline. The SIMD sweeps must not call
// one.
#ifdef __CUDACC__
#define SCREE_NOINLINE __host__ __device__ __noinline__ inline
#else
#define SCREE_NOINLINE __attribute__((noinline)) inline
#endif

namespace scree {

/// An index into one rank's arrays.
using Index = std::uint32_t;
/// A body's global id: the same for the whole run and on every rank.
using BodyId = std::uint64_t;

inline constexpr Index no_index = ~Index{0};
inline constexpr double pi = 3.14159265358979323846;
inline constexpr double infinity = HUGE_VAL;

// The standard and CUDA versions of min and max disagree about NaN and the sign of zero. These
// return `b` in both cases.
template <class T>
SCREE_INLINE T min(T a, T b) {
  return a < b ? a : b;
}

template <class T>
SCREE_INLINE T max(T a, T b) {
  return a > b ? a : b;
}

template <class T>
SCREE_INLINE T clamp(T value, T low, T high) {
  return min(max(value, low), high);
}

template <class T>
SCREE_INLINE T square(T value) {
  return value * value;
}

/// The correctly rounded square root. SIMD batches specialise it.
template <class T>
SCREE_INLINE T root(T value) {
  return std::sqrt(value);
}

/// Stands in for std::bit_cast, which device code cannot call. The bits of non-negative floats sort
/// as the floats do, with NaN on top, so a maximum of bits propagates NaN.
template <class To, class From>
SCREE_INLINE To bits_as(From value) {
  static_assert(sizeof(To) == sizeof(From));
  To result;
  memcpy(&result, &value, sizeof result);
  return result;
}

}  // namespace scree
