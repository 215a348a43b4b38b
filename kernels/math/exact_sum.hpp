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
    // The term is `bits` ÷ 2⁶⁴ × 2^exponent.
    const auto word = bits_as<std::uint64_t>(term);
    const auto biased = static_cast<int>(word >> 52U);
    const std::uint64_t bits = biased > 0 ? word << 11U | 1ULL << 63U : word << 11U;
    const int exponent = max(biased, 1) - 1022;
    top_place_ = (exponent - 1 + exponent_bias) / digit_bits;
    const int top_bits = exponent + exponent_bias - top_place_ * digit_bits;
    // Its 53 bits fill three digits at most.
    const std::uint64_t rest = bits << top_bits;
    digits_[0] = bits >> (64 - top_bits);
    digits_[1] = rest >> (64 - digit_bits);
    digits_[2] = rest << digit_bits >> (64 - digit_bits);
  }

  friend SCREE_INLINE ExactSum combine(const ExactSum& a, const ExactSum& b) {
    ExactSum sum;
    sum.top_place_ = max(a.top_place_, b.top_place_);
    sum.add(a);
    sum.add(b);
    return sum;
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

  /// Adds `other`, whose top place is no higher than this one's. The digits are shifted by name and
  /// not by a variable index, so that a GPU can keep them in registers.
  SCREE_INLINE void add(const ExactSum& other) {
    std::uint64_t first = other.digits_[0];
    std::uint64_t second = other.digits_[1];
    std::uint64_t third = other.digits_[2];
    std::uint64_t fourth = other.digits_[3];
    for (int lower = min(top_place_ - other.top_place_, int{places}); lower > 0; --lower) {
      fourth = third;
      third = second;
      second = first;
      first = 0;
    }
    digits_[0] += first;
    digits_[1] += second;
    digits_[2] += third;
    digits_[3] += fourth;
  }

  int top_place_ = 0;
  std::uint64_t digits_[places] = {};
};

}  // namespace scree
