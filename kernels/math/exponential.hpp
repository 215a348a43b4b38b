// A logarithm and an exponential built from + − × ÷ alone, to give the same bits on every machine.
#pragma once

#include "kernels/math/scalar.hpp"

namespace scree {

inline constexpr double log_of_two = 0.69314718055994530942;

/// 2^`exponent`, for an exponent within ±1022.
SCREE_INLINE double power_of_two(std::int64_t exponent) {
  return bits_as<double>(static_cast<std::uint64_t>(exponent + 1023) << 52U);
}

/// ln(1 + x) for x > −1. With 1 + x = 2ᵉ m, it is e ln 2 + 2 artanh((m − 1) / (m + 1)).
SCREE_INLINE double log_of_one_plus(double x) {
  const auto exponent =
      static_cast<std::int64_t>(bits_as<std::uint64_t>((1 + x) * root(2.0)) >> 52U) - 1023;
  const double rest = exponent == 0 ? x : (1 + x) * power_of_two(-exponent) - 1;
  const double ratio = rest / (2 + rest);
  double series = 0;
  for (int n = 21; n > 0; n -= 2) series = 1.0 / n + square(ratio) * series;
  return static_cast<double>(exponent) * log_of_two + 2 * ratio * series;
}

/// eˣ to about 13 digits, for x within ±700.
SCREE_INLINE double exponential(double x) {
  const double doublings = std::floor(x / log_of_two + 0.5);
  const double rest = x - doublings * log_of_two;
  double series = 1;
  for (int n = 12; n > 0; --n) series = 1 + series * rest * (1.0 / n);
  return series * power_of_two(static_cast<std::int64_t>(doublings));
}

}  // namespace scree
