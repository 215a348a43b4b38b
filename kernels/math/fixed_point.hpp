// Fixed-point numbers: integer multiples of a quantum, in two's complement. Their sum does not
// depend on the order of its terms.
#pragma once

#include "kernels/math/scalar.hpp"

namespace scree {

/// Rounds a number of quanta, less than 2⁶³ in magnitude, to an integer. Halves go away from zero.
SCREE_INLINE std::uint64_t to_fixed(double quanta) {
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(quanta + std::copysign(0.5, quanta)));
}

SCREE_INLINE double from_fixed(std::uint64_t word) {
  return static_cast<double>(static_cast<std::int64_t>(word));
}

}  // namespace scree
