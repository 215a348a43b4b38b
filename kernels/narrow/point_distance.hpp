// The signed distance from a point or a sphere to a solid.
#pragma once

#include "kernels/narrow/pairs/gjk.hpp"

namespace scree {

/// The Minkowski difference of a point and a core, for GJK.
struct PointAndCore {
  const Vec3d& point;
  const ConvexShape& solid;

  [[nodiscard]] SCREE_INLINE double size() const { return solid.bound; }
  [[nodiscard]] SCREE_INLINE MinkowskiPoint lowest(const Vec3d& normal) const {
    return {point - core_support(solid, normal), point};
  }
};

/// The separation of a point from a solid, with the normal pointing out of the solid. Beyond
/// `reach`, the distance is only a lower bound.
SCREE_NOINLINE Separation point_separation(const Vec3d& point, const ConvexShape& solid,
                                           double reach, Simplex& simplex) {
  const Vec3d own = solid.axes * (point - solid.centre);
  bool is_exact = true;
  const Proximity near = with_solid(solid.type, [&](auto type) {
    is_exact = decltype(type)::has_exact_distance;
    return type.nearest(solid, own);
  });
  const Separation found{from_axes(solid.axes, near.normal), near.distance, point};
  if (is_exact || found.distance <= 0 || found.distance > reach) return found;

  const Separation core =
      core_distance(PointAndCore{point, solid}, found.normal, reach + solid.margin, simplex);
  const double distance = core.distance - solid.margin;
  return distance > found.distance ? Separation{core.normal, distance, point} : found;
}

/// The separation of a sphere, as body a, from a solid.
SCREE_INLINE Separation sphere_separation(const Vec3d& centre, double radius,
                                          const ConvexShape& solid, double reach,
                                          Simplex& simplex) {
  const Separation found = point_separation(centre, solid, reach + radius, simplex);
  return {found.normal, found.distance - radius, centre - found.normal * radius};
}

}  // namespace scree
