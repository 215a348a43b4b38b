// What the narrow phase asks of each type of solid.
#pragma once

#include "kernels/narrow/solids/convex_shape.hpp"

namespace scree {

/// The polygon, segment or point that a solid turns towards a direction.
template <Index capacity>
struct SupportFace {
  Index count = 0;
  Vec3d points[capacity];  ///< in order around it, either way
  Index ids[capacity];     ///< of the solid's vertices
  Vec3d normal;            ///< of a polygon: outwards
  double radius = 0;       ///< of a segment: of the round side that it lies on

  SCREE_INLINE void add(const Vec3d& point, Index id) {
    points[count] = point;
    ids[count++] = id;
  }
};

inline constexpr Index most_face_corners = 16;
using Face = SupportFace<most_face_corners>;

/// A solid with an axis shows its end if the cosine to that axis is above this. It is not that of
/// 45°, at which a scene may well leave a solid.
inline constexpr double end_on = 0.72;

/// The defaults of a type of solid, which is a struct derived from this one with the static
/// functions below. Points and directions are in the solid's own axes, and `d` is a unit vector.
///
///   set_up(shape, scale, geometry, convex)  fills in `half`, `margin`, `bound` and any lists
///   support(convex, d)                      the core's furthest point along d
///   face(convex, d, face)                   adds the corners of the core's face towards d
///   nearest(convex, point)                  the point's signed distance, and the way out
///   visit_extremes(convex, corner, curve)   what can touch the hollow side of a revolved wall:
///                                           `corner(point, id)` and `curve(Convex, number)`
struct SolidTraits {
  /// Whether it can touch a convex shape in one point only.
  static constexpr bool is_strictly_convex = false;
  /// Whether a round side of it holds straight lines, on which it can lie.
  static constexpr bool has_ruled_side = false;
  /// If false, `nearest` gives only a lower bound for points outside, which GJK then improves.
  static constexpr bool has_exact_distance = true;

  /// No radius of curvature of its `curve`s is larger.
  SCREE_INLINE static double largest_curvature_radius(const Convex& /*solid*/) { return infinity; }
};

}  // namespace scree
