// Numbers as whole quanta in two's complement, whose sum does not depend on its order.
#pragma once

#include "kernels/math/scalar.hpp"

namespace scree {

/// Rounds a number of quanta, which is less than 2⁶³ in size, alike for both signs.
SCREE_INLINE std::uint64_t to_fixed(double quanta) {
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(quanta + std::copysign(0.5, quanta)));
}

SCREE_INLINE double from_fixed(std::uint64_t word) {
  return static_cast<double>(static_cast<std::int64_t>(word));
}

}  // namespace scree
