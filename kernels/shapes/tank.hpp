// A rectangular tank: a floor and four sides without thickness, open at the top.
#pragma once

#include "kernels/shapes/proximity.hpp"

namespace scree {

/// Whether a point is inside, and further than `reach` from the floor and the sides.
SCREE_INLINE bool is_deep_in_tank(const Vec3d& size, const Vec3d& point, double reach) {
  const double from_sides = min(size.x / 2 - std::fabs(point.x), size.y / 2 - std::fabs(point.y));
  return min(from_sides, point.z) > reach;
}

/// Calls `visit(Proximity)` for each face of the tank that a sphere about `point` could touch. The
/// origin is the centre of the floor.
template <class Visit>
SCREE_INLINE void visit_tank(const Vec3d& size, const Vec3d& point, Visit&& visit) {
  const Vec3d low{-size.x / 2, -size.y / 2, 0};
  const Vec3d high{size.x / 2, size.y / 2, size.z};
  const Vec3d outside = point - lowest(highest(point, low), high);

  if (outside.x != 0 || outside.y != 0 || outside.z < 0) {
    // From beside or below, a tank is a convex box.
    visit(proximity_at(outside, {0, 0, 1}, 5));
    return;
  }
  const double above_rim = outside.z;
  visit(Proximity{{0, 0, 1}, point.z, 0});
  const auto side = [&](const Vec3d& offset, const Vec3d& inwards, Index feature) {
    // Below the rim, where most grains are, the distance needs no square root.
    return above_rim == 0 ? Proximity{inwards, std::fabs(offset.x + offset.y), feature}
                          : proximity_at(offset, inwards, feature);
  };
  visit(side({point.x - low.x, 0, above_rim}, {1, 0, 0}, 1));
  visit(side({point.x - high.x, 0, above_rim}, {-1, 0, 0}, 2));
  visit(side({0, point.y - low.y, above_rim}, {0, 1, 0}, 3));
  visit(side({0, point.y - high.y, above_rim}, {0, -1, 0}, 4));
}

}  // namespace scree
