// What the narrow phase asks of each type of solid.
#pragma once

#include "kernels/narrow/solids/convex_shape.hpp"

namespace scree {

/// A solid's support face: the polygon, segment or point that is furthest along a direction.
template <Index capacity>
struct SupportFace {
  Index count = 0;
  Vec3d points[capacity];  ///< in order around it, either way
  Index ids[capacity];     ///< the ids of the solid's vertices
  Vec3d normal;            ///< for a polygon: its outward normal
  double radius = 0;       ///< for a segment: the radius of the round side that it lies on

  SCREE_INLINE void add(const Vec3d& point, Index id) {
    points[count] = point;
    ids[count++] = id;
  }
};

inline constexpr Index most_face_corners = 16;
using Face = SupportFace<most_face_corners>;

/// A cylinder's or capsule's support face is its end if the cosine between the direction and its
/// axis is above this. It avoids cos 45°, since a scene may well place a solid at that angle.
inline constexpr double end_on_cosine = 0.72;

/// The defaults of a type of solid, which is a struct derived from this one with the static
/// functions below. Points and directions are in the solid's own axes, and `d` is a unit vector.
///
///   set_up(shape, scale, geometry, convex)  fills in `half`, `margin`, `bound` and any lists
///   support(convex, d)                      the core's furthest point along d
///   face(convex, d, face)                   adds the corners of the core's face towards d
///   nearest(convex, point)                  the point's signed distance, and the way out
///   visit_extremes(convex, corner, curve)   what can touch the hollow side of a revolved wall:
///                                           `corner(point, id)` and `curve(ConvexShape, number)`
struct SolidTraits {
  /// Whether it can touch a convex shape in one point only.
  static constexpr bool is_strictly_convex = false;
  /// Whether it has a round side that is a ruled surface, and so can lie on a straight line.
  static constexpr bool has_ruled_side = false;
  /// If false, `nearest` gives only a lower bound for points outside, which GJK then improves.
  static constexpr bool has_exact_distance = true;

  /// An upper bound on the radii of curvature of the curves that `visit_extremes` gives.
  SCREE_INLINE static double largest_curvature_radius(const ConvexShape& /*solid*/) {
    return infinity;
  }
};

}  // namespace scree
