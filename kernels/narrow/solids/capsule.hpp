// Capsules and spheres: all points within a radius of a segment along z, or of a point.
#pragma once

#include "kernels/narrow/solids/solid_traits.hpp"

namespace scree {

struct CapsuleSolid : SolidTraits {
  SCREE_INLINE static void set_up(const Shape& shape, double scale, const Geometry& /*geometry*/,
                                  ConvexShape& solid) {
    solid.half = {0, 0, shape.type == ShapeType::capsule ? shape.size.z * (scale / 2) : 0};
    solid.type = solid.half.z > 0 ? ShapeType::capsule : ShapeType::sphere;
    solid.margin = shape.radius * scale;
    solid.bound = solid.margin + solid.half.z;
  }

  SCREE_INLINE static Vec3d support(const ConvexShape& solid, const Vec3d& d) {
    return {0, 0, with_sign_of(d.z, solid.half.z)};
  }

  SCREE_INLINE static void face(const ConvexShape& solid, const Vec3d& d, Face& face) {
    if (d.z <= end_on_cosine) face.add(-solid.half, 0);
    if (d.z >= -end_on_cosine) face.add(solid.half, 1);
  }

  SCREE_INLINE static Proximity nearest(const ConvexShape& solid, const Vec3d& point) {
    const double beyond = point.z - clamp(point.z, -solid.half.z, solid.half.z);
    const Proximity core = direction_and_length({point.x, point.y, beyond}, {1, 0, 0});
    return {core.normal, core.distance - solid.margin, 0};
  }

  /// Visits nothing: against a revolved wall, the two ends are collided as spheres.
  template <class Corner, class Curve>
  SCREE_INLINE static void visit_extremes(const ConvexShape& /*solid*/, Corner&& /*corner*/,
                                          Curve&& /*curve*/) {}
};

struct SphereSolid : CapsuleSolid {
  static constexpr bool is_strictly_convex = true;

  SCREE_INLINE static void face(const ConvexShape& /*solid*/, const Vec3d& /*d*/, Face& face) {
    face.add({}, 0);
  }
};

}  // namespace scree
