// The signed distance of any two convex shapes.
#pragma once

#include "kernels/narrow/pairs/epa.hpp"
#include "kernels/narrow/point_distance.hpp"

namespace scree {

/// The buffers of GJK and EPA.
struct DistanceWorkspace {
  Simplex simplex;
  Polytope polytope;
};

/// The separation of two segments, the cores of two capsules.
SCREE_NOINLINE Separation segment_separation(const ConvexShape& a, const ConvexShape& b) {
  const Vec3d& u = a.axes.z;
  const Vec3d& v = b.axes.z;
  const Vec3d offset = a.centre - b.centre;
  const Vec3d both = cross(u, v);
  const double sine_squared = dot(both, both);
  const bool parallel = sine_squared < 1e-26;
  double s = parallel ? 0 : clamp(dot(cross(v, offset), both) / sine_squared, -a.half.z, a.half.z);
  const double t = clamp(dot(offset + u * s, v), -b.half.z, b.half.z);
  s = clamp(dot(v * t - offset, u), -a.half.z, a.half.z);
  const Vec3d way = offset + u * s - v * t;
  const double distance = length(way);
  const Vec3d point = a.centre + u * s;
  if (distance > tie_tolerance * size_of(a, b)) return {way / distance, distance, point};
  return {sine_squared < 1e-18 ? across(u) : both / root(sine_squared), 0, point};
}

SCREE_INLINE Separation searched_separation(const CorePair& cores, const Vec3d& guess, double reach,
                                            DistanceWorkspace& work) {
  const Separation found = core_distance(cores, guess, max(reach, 0.0), work.simplex);
  return found.distance > 0 ? found : core_depth(cores, found, work.simplex, work.polytope);
}

SCREE_INLINE Separation core_separation(const ConvexShape& a, const ConvexShape& b, double reach,
                                        DistanceWorkspace& work) {
  if (a.type == ShapeType::capsule && b.type == ShapeType::capsule) return segment_separation(a, b);
  const double rounding = tie_tolerance * size_of(a, b);
  const Vec3d guess = direction_and_length(a.centre - b.centre, {0, 0, 1}).normal;
  CorePair cores{a, b, {}};
  Separation found = searched_separation(cores, guess, reach + rounding, work);
  if (!(std::fabs(found.distance) < rounding)) return found;

  // Shapes that just touch at edges or corners have a whole fan of normals, among which rounding
  // would choose. Pressing them together a little, unequally along each axis, leaves one.
  cores.shift = scale(guess, {-1.93, -1.37, -1}) * (100 * rounding);
  const Vec3d normal = searched_separation(cores, guess, infinity, work).normal;
  cores.shift = {};
  if (dot(cores.lowest(normal).at, normal) > found.distance - 2 * rounding) found.normal = normal;
  return found;
}

/// The signed distance, normal and witness point of two convex shapes. If the distance exceeds
/// `reach`, the result shows only that it does.
SCREE_NOINLINE Separation separation(const ConvexShape& a, const ConvexShape& b, double reach,
                                     DistanceWorkspace& work) {
  if (a.type == ShapeType::sphere && b.type != ShapeType::mesh)
    return sphere_separation(a.centre, a.margin, b, reach, work.simplex);
  if (b.type == ShapeType::sphere && a.type != ShapeType::mesh)
    return swapped(sphere_separation(b.centre, b.margin, a, reach, work.simplex));
  const double margins = a.margin + b.margin;
  const Separation found = core_separation(a, b, reach + margins, work);
  return {found.normal, found.distance - margins, found.point - found.normal * a.margin};
}

}  // namespace scree
