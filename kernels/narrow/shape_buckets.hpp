// The table that sends each pair of shapes to its collision routine. The pairs of one bucket are
// collided together, by one kernel.
#pragma once

#include "kernels/shapes/shape.hpp"

namespace scree {

enum class ShapeBucket : std::uint8_t {
  // The first two are for grains without a shape, and do not come from the table.
  sphere_grains,
  sphere_grain_and_named,
  spheres,
  sphere_and_solid,  ///< in either order
  ellipsoids,
  boxes,
  convex,  ///< any two solids
  plane_wall,
  revolved_wall,
  faceted_wall,  ///< tanks and meshes
  free_mesh,     ///< with anything, in either order
};

inline constexpr Index bucket_count = static_cast<Index>(ShapeBucket::free_mesh) + 1;

/// The bucket of two shapes, of which `a` must not be a wall. The first row that matches counts, so
/// a new solid needs no row of its own.
SCREE_INLINE ShapeBucket bucket_of(ShapeType a, ShapeType b) {
  using enum ShapeType;
  if (a == mesh) return ShapeBucket::free_mesh;
  if (a == b && b == ellipsoid) return ShapeBucket::ellipsoids;
  if (a == b && b == box) return ShapeBucket::boxes;
  if (a == b && b == sphere) return ShapeBucket::spheres;
  if (b == plane) return ShapeBucket::plane_wall;
  if (b == revolved) return ShapeBucket::revolved_wall;
  if (b == tank || b == mesh) return ShapeBucket::faceted_wall;
  if (a == sphere || b == sphere) return ShapeBucket::sphere_and_solid;
  return ShapeBucket::convex;
}

}  // namespace scree
