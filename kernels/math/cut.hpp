// The planes of a recursive bisection of space.
#pragma once

#include "kernels/math/vec3.hpp"

namespace scree {

/// A splitting plane normal to one axis. Points on it belong to the high side.
struct Cut {
  int axis = 0;
  double position = 0;

  [[nodiscard]] SCREE_INLINE bool is_above(const Vec3d& point) const {
    return point[axis] < position;
  }
};

/// The rank whose box holds the point. The ranks [first, last) are divided at
/// middle = (first + last) / 2 by `cuts[middle - 1]`.
SCREE_INLINE int owner_of(const Vec3d& point, const Cut* cuts, int ranks) {
  int first = 0;
  int last = ranks;
  while (last - first > 1) {
    const int middle = (first + last) / 2;
    (cuts[middle - 1].is_above(point) ? last : first) = middle;
  }
  return first;
}

}  // namespace scree
