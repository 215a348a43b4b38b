// Extra contact points on the rim of a cylinder that stands on its cap. With four points it would
// tip over at 71% of the exact tilt, in the worst direction; sixteen give 98%.
#pragma once

#include "kernels/narrow/contact/curvature.hpp"
#include "kernels/narrow/face.hpp"
#include "kernels/narrow/nearest.hpp"
#include "kernels/narrow/pairs/manifold.hpp"

namespace scree {

/// Whether `part` is a cylinder whose rim could lie on `other`.
SCREE_INLINE bool may_stand_on(const PlacedShape& part, const PlacedShape& other) {
  if (part.shape.type != ShapeType::cylinder) return false;
  const bool are_both = other.shape.type == ShapeType::cylinder;
  return part.shape.radius * part.scale <=
         (are_both ? other.shape.radius * other.scale : other.bound());
}

SCREE_NOINLINE void find_cap(const Geometry& geometry, const PlacedShape& cylinder,
                             const Vec3d& direction, Face& cap) {
  ConvexShape solid;
  place_convex(geometry, cylinder.shape, cylinder.scale, cylinder.pose, solid);
  supporting_face(solid, direction, cap);
}

/// Calls `visit(ContactPoint)` for each corner of a cap that lies on the other part, and is not
/// among the `points` of the two. All are in one frame.
template <class Visit>
SCREE_INLINE void visit_rim_points(const Geometry& geometry, const PlacedShape& a,
                                   const PlacedShape& b, Span<const ContactPoint> points,
                                   Visit&& visit) {
  const bool is_of_a = may_stand_on(a, b);
  if (!is_of_a && !may_stand_on(b, a)) return;
  const PlacedShape& cylinder = is_of_a ? a : b;
  Index first = 0;
  while (first + 1 < points.size && !shows_cap(cylinder, points[first].normal)) ++first;
  if (first + 1 >= points.size) return;

  const ContactPoint& known = points[first];
  const Vec3d up = is_of_a ? known.normal : -known.normal;
  const Vec3d ground = is_of_a ? known.point_on_b() : known.point;
  Face cap;
  find_cap(geometry, cylinder, -up, cap);
  const double radius = cylinder.shape.radius * cylinder.scale;
  const double lift = 0.05 * radius;
  for (Index i = 0; i < cap.count; ++i) {
    const Vec3d& corner = cap.points[i];
    bool is_new = true;
    for (Index k = 0; k < points.size; ++k)
      is_new = is_new && length(tangential_part(points[k].point - corner, up)) > lift;
    const double gap = dot(corner - ground, up);
    if (!is_new || gap > lift) continue;
    const Proximity beneath =
        nearest_on(geometry, is_of_a ? b : a, corner + up * (lift - gap), 2 * lift);
    const double tolerance = edge_tolerance(radius);
    if (!(std::fabs(beneath.distance - lift) <= tolerance) || dot(beneath.normal, up) < 0.999)
      continue;
    visit(ContactPoint{known.normal, gap + (beneath.distance - lift),
                       is_of_a ? corner : corner - up * gap, hash_ids(no_index, cap.ids[i]),
                       known.triangle});
  }
}

}  // namespace scree
