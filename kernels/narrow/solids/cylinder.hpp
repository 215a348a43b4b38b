// Cylinders about z.
#pragma once

#include "kernels/narrow/solids/cuboid.hpp"

namespace scree {

struct CylinderSolid : SolidTraits {
  static constexpr bool has_ruled_side = true;

  SCREE_INLINE static void set_up(const Shape& shape, double scale, const Geometry& /*geometry*/,
                                  ConvexShape& solid) {
    const double radius = shape.radius * scale;
    solid.half = {radius, radius, shape.size.z * (scale / 2)};
    solid.bound = root(square(radius) + square(solid.half.z));
  }

  SCREE_INLINE static Vec3d support(const ConvexShape& solid, const Vec3d& d) {
    const double radial = root(square(d.x) + square(d.y));
    const double factor = radial > 1e-100 ? solid.half.x / radial : 0;
    return {d.x * factor, d.y * factor, with_sign_of(d.z, solid.half.z)};
  }

  /// A cap is a regular polygon that is fixed in the cylinder's own axes.
  SCREE_INLINE static void face(const ConvexShape& solid, const Vec3d& d, Face& face) {
    const Vec3d& half = solid.half;
    if (std::fabs(d.z) <= end_on_cosine) {
      const double factor = half.x / root(square(d.x) + square(d.y));
      face.add({d.x * factor, d.y * factor, -half.z}, 0);
      face.add({d.x * factor, d.y * factor, half.z}, 1);
      face.radius = half.x;
      return;
    }
    constexpr SineCosine turn{0.38268343236508977, 0.92387953251128676};
    static_assert(most_face_corners == 16);
    face.normal.z = with_sign_of(d.z, 1);
    Vec3d rim{half.x, 0, face.normal.z * half.z};
    for (Index i = 0; i < most_face_corners; ++i) {
      face.add(rim, i + (d.z < 0 ? 2 : 2 + most_face_corners));
      rim = {rim.x * turn.cosine - rim.y * turn.sine, rim.x * turn.sine + rim.y * turn.cosine,
             rim.z};
    }
  }

  /// Reduces to a point and a rectangle: the cylinder's section through its axis.
  SCREE_INLINE static Proximity nearest(const ConvexShape& solid, const Vec3d& point) {
    const Proximity radial = direction_and_length({point.x, point.y, 0}, {1, 0, 0});
    const Proximity flat =
        to_box({radial.distance, 0, point.z}, {solid.half.x, infinity, solid.half.z});
    return {radial.normal * flat.normal.x + Vec3d{0, 0, flat.normal.z}, flat.distance, 0};
  }

  /// Visits the two rims, as curves.
  template <class Corner, class Curve>
  SCREE_INLINE static void visit_extremes(const ConvexShape& solid, Corner&& /*corner*/,
                                          Curve&& curve) {
    for (Index end = 0; end < 2; ++end) {
      ConvexShape rim = solid;
      rim.centre += solid.axes.z * (end == 0 ? -solid.half.z : solid.half.z);
      rim.half.z = 0;
      curve(rim, end);
    }
  }
};

/// A cap's polygon falls short of the rim by up to 2% of the radius, and a small shape could lie
/// wholly on that strip. For such a shape near the rim, this moves the polygon's corners onto the
/// arc beside it.
SCREE_NOINLINE void refine_rim_near(const ConvexShape& cylinder, const ConvexShape& other,
                                    Face& cap) {
  const double radius = cylinder.half.x;
  if (cylinder.type != ShapeType::cylinder || cap.count < 3 || radius < 4.1 * other.bound) return;
  const Vec3d own = cylinder.axes * (other.centre - cylinder.centre);
  const double radial = root(square(own.x) + square(own.y));
  if (radial + other.bound < 0.98 * radius) return;
  const Vec3d centre = cylinder.centre + cap.normal * cylinder.half.z;
  const Vec3d outwards = from_axes(cylinder.axes, {own.x, own.y, 0}) * (radius / radial);
  const Vec3d sideways = cross(cap.normal, outwards);
  cap.points[0] = centre - outwards;
  for (Index i = 1; i < most_face_corners; ++i) {
    const double t = (i - 8.0) / 7 * other.bound / radius;  // the tangent of half the angle
    cap.points[i] = centre + (outwards * (1 - t * t) + sideways * (2 * t)) / (1 + t * t);
  }
}

}  // namespace scree
