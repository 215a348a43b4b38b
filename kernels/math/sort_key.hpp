// Unsigned integers that sort as doubles do, for radix histograms and integer maxima.
#pragma once

#include "kernels/math/scalar.hpp"

namespace scree {

/// The key of any number is greater than 0.
SCREE_INLINE std::uint64_t sort_key_of(double value) {
  constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63U;
  const auto bits = bits_as<std::uint64_t>(value + 0.0);  // −0 becomes 0
  return (bits & sign_bit) != 0 ? ~bits : bits | sign_bit;
}

SCREE_INLINE double value_of_sort_key(std::uint64_t key) {
  constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63U;
  return bits_as<double>((key & sign_bit) != 0 ? key & ~sign_bit : ~key);
}

}  // namespace scree
