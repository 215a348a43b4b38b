// The queries of a recursive coordinate bisection of weighted points. It finds each quantile by
// radix selection: it takes a histogram of the coordinates' sort keys, one digit at a time, and so
// needs no bounds and no scale.
#pragma once

#include "kernels/math/cut.hpp"
#include "kernels/math/sort_key.hpp"

namespace scree {

struct WeightedPoint {
  Vec3d position;  ///< finite, unless it has no weight
  std::uint64_t weight = 1;
};

/// Asks for a histogram of the next digit, over the points that share the digits found so far.
struct DigitQuery {
  static constexpr int digit_bits = 8;
  static constexpr Index bins = 1U << digit_bits;

  int axis = 0;
  std::uint64_t key = 0;  ///< the digits found so far, followed by zeros

  /// The point's digit at bit `shift`. It is `bins` or more if its earlier digits differ.
  [[nodiscard]] SCREE_INLINE std::uint64_t digit_of(const Vec3d& point, int shift) const {
    return (sort_key_of(point[axis]) ^ key) >> shift;
  }
};

/// How a node of the bisection tree is cut, and the indices of its children in the next level. A
/// child that is a leaf, the box of one rank, has `no_index`.
struct NodeSplit {
  Cut cut;
  Index low = no_index;
  Index high = no_index;
};

}  // namespace scree
