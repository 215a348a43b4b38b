// The contact of a sphere with another sphere or with any solid.
#pragma once

#include "kernels/narrow/pairs/passing.hpp"
#include "kernels/narrow/point_distance.hpp"

namespace scree {

/// Collides a moving sphere, as body a, with any shape for which `separate(centre)` gives the
/// Separation. The distance of the result is infinite if it exceeds `reach`.
template <class Separate>
SCREE_INLINE Separation collide_sphere_by(const Separate& separate, const Vec3d& centre,
                                          const PassingMotion& motion, double reach) {
  const auto collide_at = [&](const Vec3d& moved, double /*floor*/, Separation& found) {
    found = separate(centre + moved);
    if (!(found.distance <= reach)) found.distance = infinity;
  };
  Separation best;
  Separation spare;
  collide_at({}, -infinity, best);
  choose_plane(motion, best, spare, collide_at);
  return best;
}

/// Collides two spheres. Sphere b is at the origin, and a moves by `travel` relative to it.
SCREE_INLINE Separation collide_spheres(const Vec3d& centre, double radius_a, double radius_b,
                                        const Vec3d& travel, double reach) {
  const auto separate = [&](const Vec3d& at) {
    const Proximity way = direction_and_length(at, {1, 0, 0});
    return Separation{way.normal, way.distance - radius_b - radius_a, at - way.normal * radius_a};
  };
  return collide_sphere_by(separate, centre, {travel, min(radius_a, radius_b), radius_a + radius_b},
                           reach);
}

/// Collides a sphere, as body a, with the solid at `pose`. It moves by `travel` relative to that.
SCREE_NOINLINE Separation collide_sphere_and_solid(const Geometry& geometry, const Vec3d& centre,
                                                   double radius, const Shape& shape, double scale,
                                                   const Pose& pose, const Vec3d& travel,
                                                   double reach) {
  ConvexShape solid;
  place_convex(geometry, shape, scale, pose, solid);
  Simplex simplex;
  const auto separate = [&](const Vec3d& at) {
    return sphere_separation(at, radius, solid, reach, simplex);
  };
  return collide_sphere_by(separate, centre,
                           {travel, min(radius, solid.bound), radius + solid.margin}, reach);
}

}  // namespace scree
