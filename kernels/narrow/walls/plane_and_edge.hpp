// A solid against the two primitives that walls are made of: planes and straight edges.
#pragma once

#include "kernels/narrow/walls/wall_query.hpp"

namespace scree {

/// The separation of a solid from a plane. `height` is that of its centre above the plane.
SCREE_INLINE Separation plane_separation(const ConvexShape& solid, const Vec3d& normal,
                                         double height) {
  const Vec3d point = support(solid, -normal);
  return {normal, height + dot(normal, point), point};
}

/// Finds the solid's *low points*: those that a plane could touch, if they are within reach. They
/// replace the points in `work.clip.overlap`.
SCREE_NOINLINE LowPoints& find_low_points(WallQuery& query, const Separation& deepest) {
  LowPoints& low = query.work.clip.overlap;
  low.count = 0;
  if (deepest.distance > query.reach) return low;
  Face& face = query.work.clip.of_a;
  supporting_face(query.solid, -deepest.normal, face);
  for (Index i = 0; i < face.count; ++i) {
    const double gap = deepest.distance + dot(face.points[i] - deepest.point, deepest.normal);
    if (gap <= query.reach) low.add({face.points[i], gap, 1 + face.ids[i]});
  }
  if (low.least_gap() > deepest.distance + depth_tolerance(query.solid.bound))
    low.add({deepest.point, deepest.distance, 0});
  return low;
}

SCREE_NOINLINE void collide_plane(WallQuery& query, const Vec3d& normal, double height,
                                  Index feature) {
  const Separation deepest = plane_separation(query.solid, normal, height);
  if (find_low_points(query, deepest).count > 0) collect_manifold(query, deepest, feature);
}

/// Makes `work.b` a straight edge about `middle`, along a unit vector.
SCREE_NOINLINE const ConvexShape& place_edge(WallQuery& query, const Vec3d& middle,
                                             const Vec3d& along, double half_length) {
  const Vec3d side = across(along);
  query.work.b = {.type = half_length > 0 ? ShapeType::capsule : ShapeType::sphere,
                  .centre = middle,
                  .axes = {side, cross(along, side), along},
                  .half = {0, 0, half_length},
                  .bound = half_length};
  return query.work.b;
}

/// Places the part of an edge that the solid can reach, so that tolerances follow the solid's size.
SCREE_INLINE void place_edge_near(WallQuery& query, const Vec3d& start, const Vec3d& end) {
  const double size = length(end - start);
  const Vec3d along = (end - start) / size;
  const double nearest = -dot(start, along);
  const double range = 1.5 * query.solid.bound + max(query.reach, 0.0);
  const double from = clamp(nearest - range, 0.0, size);
  const double to = clamp(nearest + range, 0.0, size);
  place_edge(query, start + along * ((from + to) / 2), along, (to - from) / 2);
}

/// The separation of the solid from the edge that was placed last.
SCREE_INLINE Separation edge_separation(WallQuery& query, double reach) {
  return separation(query.solid, query.work.b, reach, query.work.distance);
}

/// The overlap of the solid's support face with the edge that was placed last.
SCREE_INLINE const LowPoints& clip_edge(WallQuery& query, const Vec3d& normal) {
  clip_faces(query.solid, query.work.b, normal, query.work.clip);
  return query.work.clip.overlap;
}

SCREE_NOINLINE void collect_edge(WallQuery& query, const Separation& found, Index feature,
                                 Index triangle = no_index) {
  query.work.clip.overlap.count = 0;
  if (!is_round(query.solid)) clip_edge(query, found.normal);
  collect_manifold(query, found, feature, triangle);
}

/// Whether a solid with corners touches or overlaps an edge, and so needs an `ExitNormal`. A round
/// solid needs none: if the edge gives it no contact, the face beside the edge does.
SCREE_INLINE bool has_sunk_in(const WallQuery& query, const Separation& edge) {
  return !is_round(query.solid) && edge.distance <= 1e-6 * query.solid.bound;
}

/// The normal for an edge that has sunk into a solid, where the direction of least penetration may
/// lead through the wall. This picks the most similar of the wall's own normals there, and favours
/// one that faces the solid's centre.
struct ExitNormal {
  Vec3d normal;
  double merit = 0;

  SCREE_INLINE static double merit_of(const Vec3d& way, const Separation& edge) {
    return dot(way, edge.normal) + with_sign_of(-dot(way, edge.point), 0.3);
  }
  [[nodiscard]] SCREE_INLINE bool prefers(const Vec3d& way, const Separation& edge) const {
    return merit_of(way, edge) > merit + tie_tolerance;
  }
  SCREE_INLINE void take(const Vec3d& way, const Separation& edge) {
    normal = way;
    merit = merit_of(way, edge);
  }
  SCREE_INLINE void collect_in(WallQuery& query, const Separation& edge, Index feature,
                               Index triangle = no_index) const {
    if (dot(normal, normal) > 0)
      collect(query, {normal, edge.distance, edge.point, feature, triangle});
  }
};

}  // namespace scree
