// What the narrow phase hands to the solver.
#pragma once

#include "kernels/detect/pair.hpp"
#include "kernels/math/vec3.hpp"
#include "kernels/narrow/features.hpp"

namespace scree {

/// A contact point between two bodies of any shape. An end below the number of spheres is a grain;
/// the ends after those are named bodies. Of two grains, end a has the lower id, so that both
/// copies of a contact across a periodic face are alike.
struct ShapeContact {
  Pair pair;
  double gap = 0;
  Vec3d normal;  ///< from b towards a
  Vec3d arm_a;   ///< from each centre to its own surface
  Vec3d arm_b;
  float reduced_radius = 0;  ///< on which they roll
  float hertz_radius = 0;    ///< see curvature.hpp
  float cohesion_share = 1;  ///< of the force, which the points between two bodies divide
  float friction_share = 1;  ///< of the coefficient: see even_pressure.hpp
  float swerve = 0;          ///< m: see swerve.hpp
  Index feature = 0;         ///< by which it is remembered; 0 if it is not
  Index shape_a = 0;         ///< where an end is a named body
  Index shape_b = 0;
  Index triangle = no_index;  ///< where b is a mesh: counted from its `Shape::first_face`
  std::uint16_t part_a = 0;   ///< where an end is a grain
  std::uint16_t part_b = 0;
};
static_assert(sizeof(ShapeContact) == 128, "padding would be copied without ever being written");

}  // namespace scree
