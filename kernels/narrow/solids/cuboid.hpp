// Boxes. The bits of a vertex's id say whether it is high in x, y and z.
#pragma once

#include "kernels/narrow/solids/solid_traits.hpp"

namespace scree {

SCREE_INLINE Vec3d box_support(const Vec3d& half, const Vec3d& d) {
  return {with_sign_of(d.x, half.x), with_sign_of(d.y, half.y), with_sign_of(d.z, half.z)};
}

/// The axis of a box's support face along `d`. Near a tie the later axis wins, so that jitter does
/// not decide.
SCREE_INLINE int box_face_axis(const Vec3d& d) {
  const Vec3d size = magnitudes(d);
  const int axis = size.y > 1.01 * size.z ? 1 : 2;
  return size.x > 1.01 * size[axis] ? 0 : axis;
}

/// The support face of a box at `centre` with the given axes. `d` is in the box's own axes.
template <Index capacity>
SCREE_INLINE void box_face(const Vec3d& centre, const Tensor& axes, const Vec3d& half,
                           const Vec3d& d, SupportFace<capacity>& face) {
  const auto along = [&](int k) -> const Vec3d& {
    return k == 0 ? axes.x : (k == 1 ? axes.y : axes.z);
  };
  const int axis = box_face_axis(d);
  const int first = axis == 2 ? 0 : axis + 1;
  const int second = axis == 0 ? 2 : axis - 1;
  face.normal = along(axis) * with_sign_of(d[axis], 1);
  const Vec3d middle = centre + face.normal * half[axis];
  const Vec3d u = along(first) * half[first];
  const Vec3d v = along(second) * half[second];
  const Index low = d[axis] < 0 ? 0 : 1U << axis;
  face.count = 0;
  face.add(middle + u + v, low | 1U << first | 1U << second);
  face.add(middle - u + v, low | 1U << second);
  face.add(middle - u - v, low);
  face.add(middle + u - v, low | 1U << first);
}

SCREE_INLINE Proximity to_box(const Vec3d& point, const Vec3d& half) {
  const Vec3d outside = point - highest(-half, lowest(point, half));
  const Vec3d beyond = magnitudes(point) - half;
  int axis = beyond.y > beyond.z ? 1 : 2;
  axis = beyond.x > beyond[axis] ? 0 : axis;
  Vec3d normal;
  normal[axis] = with_sign_of(point[axis], 1);
  return beyond[axis] > 0 ? direction_and_length(outside, normal)
                          : Proximity{normal, beyond[axis], 0};
}

struct BoxSolid : SolidTraits {
  SCREE_INLINE static void set_up(const Shape& shape, double scale, const Geometry& /*geometry*/,
                                  ConvexShape& solid) {
    solid.half = shape.size * (scale / 2);
    solid.bound = length(solid.half);
  }

  SCREE_INLINE static Vec3d support(const ConvexShape& solid, const Vec3d& d) {
    return box_support(solid.half, d);
  }

  SCREE_INLINE static void face(const ConvexShape& solid, const Vec3d& d, Face& face) {
    box_face({}, isotropic(1), solid.half, d, face);
  }

  SCREE_INLINE static Proximity nearest(const ConvexShape& solid, const Vec3d& point) {
    return to_box(point, solid.half);
  }

  template <class Corner, class Curve>
  SCREE_INLINE static void visit_extremes(const ConvexShape& solid, Corner&& corner,
                                          Curve&& /*curve*/) {
    for (Index i = 0; i < 8; ++i)
      corner(scale({2.0 * (i & 1U) - 1, 1.0 * (i & 2U) - 1, 0.5 * (i & 4U) - 1}, solid.half), i);
  }
};

}  // namespace scree
