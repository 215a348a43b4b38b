// Quick tests of whether a wall comes near a point.
#pragma once

#include "kernels/math/periodicity.hpp"
#include "kernels/narrow/mesh_search.hpp"

namespace scree {

/// The squared distance from a point (r, 0, z) to a segment of a revolved wall's profile.
SCREE_INLINE double squared_distance(Span<const ProfilePoint> profile, Index segment,
                                     const Vec3d& point) {
  const Vec3d nearest =
      nearest_between(Vec3d{profile[segment].r, 0, profile[segment].z} - point,
                      Vec3d{profile[segment + 1].r, 0, profile[segment + 1].z} - point);
  return dot(nearest, nearest);
}

/// False only if the wall is further than `reach` from a point in its own axes.
SCREE_INLINE bool may_be_within(const Geometry& geometry, const Shape& wall, const Vec3d& point,
                                double reach) {
  if (wall.type == ShapeType::plane) return dot(wall.normal, point) <= reach;
  if (wall.type == ShapeType::mesh)
    return TriangleSearch{point, reach}.next(mesh_of(geometry, wall)) != nullptr;
  if (is_surely_clear(wall, geometry.profiles, point, reach)) return false;
  if (wall.type != ShapeType::revolved) return true;
  const Span<const ProfilePoint> profile =
      geometry.profiles.part(wall.first_point, wall.point_count);
  const Vec3d flat{root(square(point.x) + square(point.y)), 0, point.z};
  for (Index segment = 0; segment + 1 < profile.size; ++segment) {
    if (squared_distance(profile, segment, flat) <= square(reach)) return true;
  }
  return false;
}

/// Calls `visit(shift, image)` for each periodic image of a point of the cell that may come within
/// `reach` of the part of a wall inside the cell. The point itself is image 0.
template <class Visit>
SCREE_INLINE void visit_images(const Periodicity& periodicity, const Vec3d& point, double reach,
                               Visit&& visit) {
  Index images = 0;
  periodicity.visit_shifts(
      periodicity.near(point, reach), periodicity.cell(),
      [&](const Vec3d& shift) { visit(shift, shift == Vec3d{} ? 0 : ++images); });
}

/// As `may_be_within` above, for a wall at `pose` and a point of the cell with its periodic images.
SCREE_NOINLINE bool may_be_within(const Periodicity& periodicity, const Geometry& geometry,
                                  const Shape& wall, const Pose& pose, const Vec3d& point,
                                  double reach) {
  const double most = reach * (1 + 1e-9);
  if (!periodicity.repeats()) return may_be_within(geometry, wall, to_local(pose, point), most);
  bool found = false;
  visit_images(periodicity, point, most, [&](const Vec3d& shift, Index /*image*/) {
    found = found || may_be_within(geometry, wall, to_local(pose, point + shift), most);
  });
  return found;
}

}  // namespace scree
