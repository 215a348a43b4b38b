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
  Vec3f second_order;        ///< m: the h² terms of contact/second_order.hpp
  float reduced_radius = 0;  ///< for the resistance to rolling
  float hertz_radius = 0;    ///< for Hertz's law: see contact/curvature.hpp
  Index feature = 0;         ///< the id of its warm start, or 0 if it has none
  Index shape_a = 0;         ///< the named shape, if that end is a named body
  Index shape_b = 0;
  Index triangle = no_index;  ///< if b is a mesh: counted from its `Shape::first_face`
  Index part_a = 0;           ///< the part, if that end is a grain
  Index part_b = 0;
  bool is_multi_point = false;  ///< whether its two parts touch at several points
  bool is_flat = false;         ///< whether neither surface is curved; only set with the radii
  bool is_dropped = false;  ///< whether another contact replaces it; its gap is then out of reach
  bool unused = false;

  [[nodiscard]] SCREE_INLINE bool has_same_a(const ShapeContact& other) const {
    return shape_a == other.shape_a && part_a == other.part_a;
  }
  [[nodiscard]] SCREE_INLINE bool has_same_b(const ShapeContact& other) const {
    return shape_b == other.shape_b && part_b == other.part_b;
  }
};
static_assert(sizeof(ShapeContact) == 136, "padding would be copied without ever being written");

}  // namespace scree
