// Ellipsoids.
#pragma once

#include "kernels/narrow/solids/solid_traits.hpp"

namespace scree {

struct EllipsoidSolid : SolidTraits {
  static constexpr bool is_strictly_convex = true;

  /// The margin is a little less than the least radius of curvature, so that the core stays smooth.
  SCREE_INLINE static double margin_of(const Vec3d& half) {
    return 0.9 * square(min(half.x, min(half.y, half.z))) / max(half.x, max(half.y, half.z));
  }

  SCREE_INLINE static double largest_curvature_radius(const ConvexShape& solid) {
    return square(solid.bound) / min(solid.half.x, min(solid.half.y, solid.half.z));
  }

  SCREE_INLINE static void set_up(const Shape& shape, double scale, const Geometry& /*geometry*/,
                                  ConvexShape& solid) {
    solid.half = shape.size * (scale / 2);
    solid.margin = margin_of(solid.half);
    solid.bound = max(solid.half.x, max(solid.half.y, solid.half.z));
  }

  SCREE_INLINE static Vec3d support(const ConvexShape& solid, const Vec3d& d) {
    const Vec3d stretched = scale(d, solid.half);
    return scale(stretched, solid.half) * (1 / length(stretched)) - d * solid.margin;
  }

  SCREE_INLINE static void face(const ConvexShape& solid, const Vec3d& d, Face& face) {
    face.add(support(solid, d), 0);
  }

  /// The nearest point is halfᵢ² pointᵢ / (halfᵢ² + t), for the largest t that puts it on the
  /// surface. Newton's method converges to that t monotonically from below, if it is applied to 1 /
  /// |that point ÷ half|.
  SCREE_INLINE static Proximity nearest(const ConvexShape& solid, Vec3d point) {
    const Vec3d& half = solid.half;
    const double least = min(half.x, min(half.y, half.z));
    Vec3d excess;
    double shifted = 0;  // t + least², which keeps its digits near the pole at 0
    for (int axis = 0; axis < 3; ++axis) {
      // Inside, a point on a plane of symmetry can have two nearest points. This picks one.
      point[axis] = with_sign_of(point[axis], max(std::fabs(point[axis]), 1e-17 * least));
      excess[axis] = (half[axis] - least) * (half[axis] + least);
      shifted = max(shifted, half[axis] * std::fabs(point[axis]) - excess[axis]);
    }
    Vec3d gradient;
    for (int iteration = 0; iteration < 100; ++iteration) {
      const Vec3d inverse{1 / (shifted + excess.x), 1 / (shifted + excess.y),
                          1 / (shifted + excess.z)};
      gradient = scale(point, inverse);
      const Vec3d ratio = scale(gradient, half);
      const double squared = dot(ratio, ratio);
      if (squared < 1 + 4e-15) break;
      shifted += (root(squared) - 1) * squared / dot(ratio, scale(ratio, inverse));
    }
    const double size = length(gradient);
    return {gradient / size, (shifted - square(least)) * size, 0};
  }

  template <class Corner, class Curve>
  SCREE_INLINE static void visit_extremes(const ConvexShape& solid, Corner&& /*corner*/,
                                          Curve&& curve) {
    curve(solid, 0);
  }
};

}  // namespace scree
