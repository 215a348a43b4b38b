// A disc or a rectangle that counts what crosses it.
#pragma once

#include "kernels/math/box.hpp"

namespace scree {

struct Meter {
  Vec3d centre;
  Vec3d normal;
  Vec3d across;  ///< one axis of the rectangle; the other is normal × across
  // A disc has infinite half sizes, and a rectangle an infinite radius.
  double half_width = infinity;
  double half_height = infinity;
  double radius = infinity;

  [[nodiscard]] SCREE_INLINE Box bounds() const {
    return box_around(centre, min(radius, half_width + half_height));
  }

  /// 1 if the segment `from` → `to` crosses the meter along its normal, −1 if against it, and
  /// otherwise 0. A point in its plane counts as behind it.
  [[nodiscard]] SCREE_INLINE int crossing(const Vec3d& from, const Vec3d& to) const {
    const double before = dot(from - centre, normal);
    const double after = dot(to - centre, normal);
    if ((before > 0) == (after > 0)) return 0;
    const Vec3d through = from - centre + (to - from) * (before / (before - after));
    const bool is_inside = length(through) <= radius &&
                           std::fabs(dot(through, across)) <= half_width &&
                           std::fabs(dot(through, cross(normal, across))) <= half_height;
    return is_inside ? (after > 0 ? 1 : -1) : 0;
  }
};

}  // namespace scree
