// The manifold of two boxes: fifteen separating axes, and the clipping of two rectangles.
#pragma once

#include "kernels/narrow/pairs/clipping.hpp"
#include "kernels/narrow/pairs/gjk.hpp"
#include "kernels/narrow/pairs/passing.hpp"
#include "kernels/narrow/pairs/reduction.hpp"

namespace scree {

/// Two boxes in the frame of b. It also serves GJK as their Minkowski difference.
struct BoxPair {
  Vec3d shift;  ///< a's centre
  Tensor axes;  ///< a's axes, as rows
  Vec3d half_a;
  Vec3d half_b;
  double bound_a;
  double bound_b;

  [[nodiscard]] SCREE_INLINE double size() const { return size_of(bound_a, bound_b); }
  [[nodiscard]] SCREE_INLINE MinkowskiPoint lowest(const Vec3d& normal) const {
    const Vec3d on_a = shift + from_axes(axes, box_support(half_a, -(axes * normal)));
    return {on_a - box_support(half_b, normal), on_a};
  }
  /// The separation of the boxes along `axis`, times the length of `axis`.
  [[nodiscard]] SCREE_INLINE double slab(const Vec3d& axis) const {
    return std::fabs(dot(shift, axis)) - dot(magnitudes(axes * axis), half_a) -
           dot(magnitudes(axis), half_b);
  }
};

/// The separating axis test: the best of the fifteen axes, without a point. Its distance is exact
/// if the boxes overlap, and a lower bound if they do not. In a tie, the first axis wins.
SCREE_INLINE Separation best_box_axis(const BoxPair& boxes, double reach) {
  const double bias = tie_tolerance * boxes.size();
  const Vec3d& centre = boxes.shift;
  const Vec3d of_a[3] = {boxes.axes.x, boxes.axes.y, boxes.axes.z};
  const Vec3d sizes[3] = {magnitudes(of_a[0]), magnitudes(of_a[1]), magnitudes(of_a[2])};
  const Vec3d& half_a = boxes.half_a;
  const Vec3d& half_b = boxes.half_b;
  const Tensor spread{sizes[0], sizes[1], sizes[2]};
  const Vec3d across_b = magnitudes(centre) - from_axes(spread, half_a) - half_b;
  const Vec3d across_a = magnitudes(boxes.axes * centre) - half_a - spread * half_b;

  Vec3d axis{1, 0, 0};
  double distance = across_b.x;
  const auto consider = [&](const Vec3d& unit, double width) {
    if (!(width > distance + bias)) return;
    axis = unit;
    distance = width;
  };
  consider({0, 1, 0}, across_b.y);
  consider({0, 0, 1}, across_b.z);
  consider(of_a[0], across_a.x);
  consider(of_a[1], across_a.y);
  consider(of_a[2], across_a.z);
  if (distance > reach) return {axis, distance, {}};

  // `estimate` is Gottschalk's short form of the separation, which loses digits if the edges are
  // nearly parallel. It only picks the axes that are worth measuring.
  const auto consider_edges = [&](const Vec3d& both, double estimate) {
    const double squared = dot(both, both);
    const double to_beat = distance + bias;
    if (squared < 1e-20 || estimate * std::fabs(estimate) <= to_beat * std::fabs(to_beat) * squared)
      return;
    const Vec3d unit = both * (1 / root(squared));
    consider(unit, boxes.slab(unit));
  };
  const auto consider_edge_of_a = [&](const Vec3d& edge, const Vec3d& size,
                                      const Vec3d& of_a_across) {
    const Vec3d of_b_across{half_b.y * size.z + half_b.z * size.y,
                            half_b.z * size.x + half_b.x * size.z,
                            half_b.x * size.y + half_b.y * size.x};
    const Vec3d estimates = magnitudes(cross(centre, edge)) - of_a_across - of_b_across;
    consider_edges({0, edge.z, -edge.y}, estimates.x);
    consider_edges({-edge.z, 0, edge.x}, estimates.y);
    consider_edges({edge.y, -edge.x, 0}, estimates.z);
  };
  consider_edge_of_a(of_a[0], sizes[0], sizes[2] * half_a.y + sizes[1] * half_a.z);
  consider_edge_of_a(of_a[1], sizes[1], sizes[0] * half_a.z + sizes[2] * half_a.x);
  consider_edge_of_a(of_a[2], sizes[2], sizes[1] * half_a.x + sizes[0] * half_a.y);
  return {axis * with_sign_of(dot(centre, axis), 1), distance, {}};
}

/// The tolerances within which a point proves that a separating axis gives the true distance.
struct WitnessTolerance {
  double gap;     ///< by how much a point's gap may exceed the axis's distance
  double beside;  ///< how far the point may lie outside either box
};

/// Looks in the overlap of the faces for witness points: points of both boxes that are no further
/// apart than the axis says. They prove its distance to be the true one, and go into `axis`.
template <Index capacity>
SCREE_INLINE bool find_witness(const BoxPair& boxes, const PointBuffer<capacity>& overlap,
                               const WitnessTolerance& tolerance, Separation& axis) {
  const auto is_within = [&](const Vec3d& own, const Vec3d& half) {
    const Vec3d beyond = magnitudes(own) - half;
    return max(beyond.x, max(beyond.y, beyond.z)) <= tolerance.beside;
  };
  for (Index i = 0; i < overlap.count; ++i) {
    const ManifoldPoint& point = overlap.points[i];
    if (point.gap > axis.distance + tolerance.gap ||
        !is_within(boxes.axes * (point.point - boxes.shift), boxes.half_a) ||
        !is_within(point.point - axis.normal * point.gap, boxes.half_b))
      continue;
    axis.point = point.point;
    axis.distance = max(axis.distance, overlap.least_gap());
    return true;
  }
  return false;
}

/// Clips the faces into a manifold along `found.normal`. With a `tolerance`, `found` is only a
/// separating axis, and this returns false unless that has a witness point.
SCREE_NOINLINE bool clip_boxes(const BoxPair& boxes, Separation found,
                               const WitnessTolerance* tolerance, double reach,
                               Manifold& manifold) {
  const double bound = min(boxes.bound_a, boxes.bound_b);
  ClipBuffers<4> buffers;
  box_face(boxes.shift, boxes.axes, boxes.half_a, -(boxes.axes * found.normal), buffers.of_a);
  box_face({}, isotropic(1), boxes.half_b, found.normal, buffers.of_b);
  clip_polygons(found.normal, edge_tolerance(bound), buffers);
  if (tolerance != nullptr && !find_witness(boxes, buffers.overlap, *tolerance, found))
    return false;
  if (found.distance <= reach)
    reduce_to_four(buffers.overlap, found, reach, depth_tolerance(bound), manifold);
  return true;
}

/// The closest points by GJK, for an axis without a witness: a corner or an edge faces another.
SCREE_NOINLINE Separation nearest_points_of_boxes(const BoxPair& boxes, const Separation& axis,
                                                  double reach) {
  Simplex simplex;
  if (axis.distance > tie_tolerance * boxes.size())
    return core_distance(boxes, axis.normal, reach, simplex);
  return {axis.normal, axis.distance, pulled_apart(boxes, axis, simplex).point};
}

/// Computes the manifold of two boxes. It has no points if the distance exceeds `reach`, or is at
/// most `floor`, which is negative.
SCREE_NOINLINE void box_manifold(const BoxPair& boxes, const WitnessTolerance& tolerance,
                                 double reach, double floor, Manifold& manifold) {
  manifold.clear();
  const Separation axis = best_box_axis(boxes, reach);
  if (axis.distance > reach) return;
  if (axis.distance <= floor) {
    manifold.distance = axis.distance;
    return;
  }
  if (clip_boxes(boxes, axis, &tolerance, reach, manifold)) return;
  const Separation nearest = nearest_points_of_boxes(boxes, axis, reach);
  if (nearest.distance <= reach) clip_boxes(boxes, nearest, nullptr, reach, manifold);
}

/// Finds the manifold for a step in which a moves by `travel` relative to b. It calls
/// `keep(Manifold)` once or twice, so that the stack need hold only one manifold; the last call has
/// the result. It changes `boxes.shift`.
template <class Keep>
SCREE_INLINE void collide_boxes(BoxPair& boxes, const Vec3d& travel,
                                const WitnessTolerance& tolerance, double reach, const Keep& keep) {
  Manifold manifold;
  box_manifold(boxes, tolerance, reach, -infinity, manifold);
  keep(manifold);
  const Vec3d start = boxes.shift;
  const PassingMotion motion{travel, min(boxes.bound_a, boxes.bound_b), 0};
  // If the boxes are apart and may only pass each other, the normal must turn smoothly round a
  // corner.
  const bool are_clear = manifold.distance > slight_gain * motion.bound;
  const WitnessTolerance on_the_way{tolerance.gap, are_clear ? tolerance.gap : tolerance.beside};
  const auto collide_at = [&](const Vec3d& moved, double floor, Manifold& later) {
    boxes.shift = start + moved;
    box_manifold(boxes, on_the_way, reach, floor, later);
  };
  if (find_later_plane(motion, manifold.normal, manifold.distance, manifold, collide_at))
    keep(manifold);
}

}  // namespace scree
