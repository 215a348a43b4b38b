// A sum of non-negative doubles whose result does not depend on their order.
#pragma once

#include "kernels/math/scalar.hpp"

namespace scree {

/// Each term is cut into 28-bit digits at fixed binary places. The digits of the four highest
/// places in use are added as integers and never carried, so no rounding depends on the order.
/// It takes 2³⁶ terms, and keeps 84 bits or more of the largest.
class ExactSum {
 public:
  ExactSum() = default;

  /// `term` is finite and not negative.
  SCREE_INLINE explicit ExactSum(double term) {
    if (!(term > 0)) return;
    int exponent = 0;
    const double fraction = std::frexp(term, &exponent);
    top_place_ = (exponent - 1 + exponent_bias) / digit_bits;
    const int top_bits = exponent + exponent_bias - top_place_ * digit_bits;
    // Its 53 bits fill three digits at most.
    const auto bits = static_cast<std::uint64_t>(static_cast<std::int64_t>(fraction * 0x1p53))
                      << 11U;
    const std::uint64_t rest = bits << top_bits;
    digits_[0] = bits >> (64 - top_bits);
    digits_[1] = rest >> (64 - digit_bits);
    digits_[2] = rest << digit_bits >> (64 - digit_bits);
  }

  friend SCREE_INLINE ExactSum combine(const ExactSum& a, const ExactSum& b) {
    return a.top_place_ >= b.top_place_ ? a.plus_lesser(b) : b.plus_lesser(a);
  }

  [[nodiscard]] double value() const {
    double sum = 0;
    for (int i = places - 1; i >= 0; --i) sum = sum / digit_base + static_cast<double>(digits_[i]);
    return std::ldexp(sum, top_place_ * digit_bits - exponent_bias);
  }

 private:
  static constexpr int places = 4;
  static constexpr int digit_bits = 28;
  static constexpr double digit_base = 1 << digit_bits;
  static constexpr int exponent_bias = 40 * digit_bits;  // makes every place positive

  /// It has no branch, and no index that a GPU could not keep in registers.
  [[nodiscard]] SCREE_INLINE ExactSum plus_lesser(const ExactSum& other) const {
    ExactSum sum = *this;
    for (int lower = 0; lower < places; ++lower) {
      const std::uint64_t mask = 0 - std::uint64_t{top_place_ - other.top_place_ == lower};
      for (int i = lower; i < places; ++i) sum.digits_[i] += other.digits_[i - lower] & mask;
    }
    return sum;
  }

  int top_place_ = 0;
  std::uint64_t digits_[places] = {};
};

}  // namespace scree
