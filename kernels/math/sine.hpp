// Sine and cosine from + − × ÷ alone: those of libm and CUDA differ in the last bit.
#pragma once

#include "kernels/math/scalar.hpp"

namespace scree {

struct SineCosine {
  double sine;
  double cosine;
};

/// Good to about 2e-16 for angles up to 1e6, and to the angle's own rounding error beyond.
SCREE_INLINE SineCosine sine_cosine(double angle) {
  // π/2, split into two parts. The first has 33 bits, so that its multiples are exact.
  constexpr double quarter_turn_head = 1.57079632673412561417;
  constexpr double quarter_turn_tail = 6.07710050650619224932e-11;
  const double quarters = std::floor(angle * (2 / pi) + 0.5);
  const double x = (angle - quarters * quarter_turn_head) - quarters * quarter_turn_tail;

  // Taylor's series. For |x| <= π/4, nine terms give all digits.
  double sine = 1;
  double cosine = 1;
#if defined(__CUDA_ARCH__)
#pragma unroll
#elif !defined(__CUDACC__)
#pragma GCC unroll 8
#endif
  for (int n = 16; n > 0; n -= 2) {
    sine = 1 - sine * (x * x * (1.0 / (n * (n + 1))));
    cosine = 1 - cosine * (x * x * (1.0 / (n * (n - 1))));
  }
  sine *= x;

  const double quadrant = quarters - 4 * std::floor(quarters / 4);
  if (quadrant == 1) return {cosine, -sine};
  if (quadrant == 2) return {-sine, -cosine};
  if (quadrant == 3) return {-cosine, sine};
  return {sine, cosine};
}

}  // namespace scree
