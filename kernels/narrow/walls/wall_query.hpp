// One solid against one wall: what the wall routines share, and the points that they collect.
#pragma once

#include "kernels/narrow/pairs/convex_pair.hpp"
#include "kernels/narrow/walls/contact_reduction.hpp"
#include "kernels/narrow/walls/mesh_queries.hpp"

namespace scree {

/// A tank as ten triangles.
struct TankMesh {
  Vec3d vertices[8];
  Triangle triangles[10];
  MeshBvhNode leaf;
};

/// The state of one query of a solid against a wall. Positions are relative to the solid's centre,
/// in the wall's axes. It is too large for the stack of a GPU's thread, and nothing in it outlasts
/// a pair.
struct WallQuery {
  Pose frame;
  Vec3d origin;  ///< the origin of `frame`, in the wall's own coordinates
  ConvexShape solid;
  double reach = 0;
  double size = 0;  ///< the smaller bounding radius of the two, to which tolerances refer
  ContactPoints* report = nullptr;
  Index first_reported = 0;
  WallPointBuffer<ContactPoint, 32> waiting;  ///< points that await reduction

  ConvexWorkspace work;  ///< its `b` holds the wall's edge that is being tested
  VisitedFlats flats;
  TankMesh tank;
};

/// The solid's points that a plane could touch, or the overlap of its face with an edge.
using LowPoints = PointBuffer<2 * most_face_corners + 1>;

/// Moves the waiting points to the output buffer, transformed by `query.frame`.
SCREE_NOINLINE void report_points(WallQuery& query) {
  ContactPoints& report = *query.report;
  for (Index i = 0; i < query.waiting.count; ++i) {
    const ContactPoint& point = query.waiting.points[i];
    // Feature ids are hashes, which may collide. Count up to one that is free.
    Index feature = point.feature;
    for (Index other = query.first_reported; other < report.stored();) {
      const bool clashes = report.room[other].feature == feature;
      feature += clashes ? 1 : 0;
      other = clashes ? query.first_reported : other + 1;
    }
    report.add({rotate(query.frame.orientation, point.normal), point.gap,
                to_world(query.frame, point.point), feature, point.triangle});
  }
  query.waiting.count = 0;
}

/// Starts collecting points, which will be added to `report`. `query.frame` must be set first.
SCREE_INLINE void begin_query(const Vec3d& wall_position, double reach, double size,
                              bool has_free_mesh, ContactPoints& report, WallQuery& query) {
  query.origin = to_local({wall_position, query.frame.orientation}, query.frame.position);
  query.reach = reach;
  query.size = size;
  query.report = &report;
  query.first_reported = report.count;
  query.waiting.count = 0;
  query.waiting.is_of_free_mesh = has_free_mesh;
}

SCREE_INLINE void end_query(const Shape& wall, WallQuery& query) {
  if (query.waiting.count > 4) query.waiting.reduce_points(StoredPosition{}, query.size);
  report_points(query);
  for (Index k = query.first_reported; wall.type != ShapeType::mesh && k < query.report->stored();
       ++k)
    query.report->room[k].triangle = no_index;
}

/// Collects a point if it is within reach.
SCREE_NOINLINE void collect(WallQuery& query, const ContactPoint& point) {
  if (point.gap <= query.reach && query.waiting.add(point, StoredPosition{}, query.size))
    report_points(query);
}

/// Collects points with one normal. `wall_feature` is the id of the part of the wall that they lie
/// on, and `triangle` is the default for those that have none.
SCREE_NOINLINE void collect(WallQuery& query, Span<const ManifoldPoint> points, const Vec3d& normal,
                            Index wall_feature, Index triangle) {
  for (Index i = 0; i < points.size; ++i) {
    const ManifoldPoint& point = points[i];
    collect(query, {normal, point.gap, point.point, hash_ids(wall_feature, point.feature),
                    point.triangle == no_index ? triangle : point.triangle});
  }
}

/// Collects up to four of the points in `work.clip.overlap`, which all have the wall beneath them.
SCREE_INLINE void collect_manifold(WallQuery& query, const Separation& deepest, Index wall_feature,
                                   Index triangle = no_index) {
  Manifold& manifold = query.work.manifold;
  reduce_overlap(query.work, deepest, query.reach, query.size, manifold);
  collect(query, {manifold.points, manifold.count}, deepest.normal, wall_feature, triangle);
}

}  // namespace scree
