// A solid against the flats (coplanar regions) of a mesh. Each flat is collided as a plane, with
// those of the solid's low points that lie over it.
#pragma once

#include "kernels/narrow/walls/plane_and_edge.hpp"

namespace scree {

/// A search for all triangles within the solid's reach.
SCREE_NOINLINE TriangleSearch search_around(const WallQuery& query) {
  TriangleSearch search{query.origin, query.solid.bound * (1 + tie_tolerance) + query.reach};
  const double margin = query.reach + tie_tolerance * query.solid.bound;
  for (int axis = 0; axis < 3; ++axis) {
    Vec3d direction;
    direction[axis] = 1;
    search.box.low[axis] = query.origin[axis] + support(query.solid, -direction)[axis] - margin;
    search.box.high[axis] = query.origin[axis] + support(query.solid, direction)[axis] + margin;
  }
  return search;
}

/// Casts a ray from the solid's centre to one of its points, and returns where it ends, just short
/// of the mesh if it hits. A corner that has sunk slightly into a wall must not touch what is
/// behind that wall.
SCREE_NOINLINE Vec3d stopped_by(const Mesh& mesh, const WallQuery& query, const Vec3d& point,
                                double seam) {
  double share = 1;
  TriangleSearch search{query.origin + point * 0.5, length(point) / 2 + 2 * seam};
  search.box =
      combine(box_around(query.origin, 2 * seam), box_around(query.origin + point, 2 * seam));
  while (const Triangle* triangle = search.next(mesh)) {
    const double height = std::fabs(height_above(*triangle, query.origin));
    const double descent = -dot(normal_on(*triangle, side_of(*triangle, query.origin)), point);
    const double room = max(height - 2 * seam, 0.0);
    if (descent * share <= room) continue;
    const Vec3d crossing = query.origin + point * min(height / descent, 1.0);
    if (distance_beside(mesh, *triangle, crossing) <= seam) share = room / descent;
  }
  return point * share;
}

/// The triangle beneath a low point, among those of the flat of `triangle`. Null if there is none.
SCREE_NOINLINE const Triangle* triangle_beneath(const Mesh& mesh, const WallQuery& query,
                                                const Triangle& triangle,
                                                const ManifoldPoint& low) {
  const double seam = seam_tolerance(triangle, query.solid.bound);
  const LowPoint point{stopped_by(mesh, query, low.point, seam),
                       sideways_range(low.gap, query.reach), 0};
  const Vec3d normal = normal_on(triangle, side_of(triangle, query.origin));
  const double height = low.gap + dot(point.arm - low.point, normal);
  // The point has gone round the flat, as the foot of a plank that leans on a rim has.
  if (height < -seam) return nullptr;
  const auto is_under = [&](const Triangle& part) {
    return distance_beside(mesh, part, query.origin + point.arm) <= seam ||
           is_beyond_concave_edge(mesh, part, query.origin, point,
                                  seam_tolerance(part, query.solid.bound));
  };
  if (is_under(triangle)) return &triangle;

  TriangleSearch search{query.origin + point.arm - normal * height, point.range + 2 * seam};
  while (const Triangle* other = search.next(mesh)) {
    if (other->flat == triangle.flat && is_under(*other)) return other;
  }
  return nullptr;
}

/// Whether the triangle may lie beneath one of the low points.
SCREE_INLINE bool may_hold(const Mesh& mesh, const WallQuery& query, const Triangle& triangle,
                           const LowPoints& low) {
  const double height = std::fabs(height_above(triangle, query.origin));
  const double bound = query.solid.bound;
  const double seam = seam_tolerance(triangle, bound);
  for (Index i = 0; i < low.count; ++i) {
    const ManifoldPoint& point = low.points[i];
    // The corners of a large solid are far behind most planes of a small mesh, and nowhere near it.
    if (query.waiting.is_of_free_mesh &&
        squared_distance(mesh.nodes[0], query.origin + point.point) >
            square(query.reach + 0.1 * query.size))
      continue;
    // A point that has sunk in counts where it crossed the surface.
    const double depth = max(2 * seam - point.gap, 0.0);
    const double shift = depth > 0 ? bound * depth / (height + depth) : 0;
    if (distance_beside(mesh, triangle, query.origin + point.point) <= seam + shift ||
        is_beyond_concave_edge(mesh, triangle, query.origin,
                               {point.point, sideways_range(point.gap, query.reach), bound / 50},
                               seam))
      return true;
  }
  return false;
}

/// Collects the solid's points on all flats. Returns whether a rim or ridge may be within reach.
SCREE_NOINLINE bool collide_flats(WallQuery& query, const Mesh& mesh, TriangleSearch& search) {
  bool has_edges = false;
  Index flat = no_index;
  Separation deepest;
  LowPoints& low = query.work.clip.overlap;
  while (const Triangle* triangle = search.next(mesh)) {
    const Index side = side_of(*triangle, query.origin);
    has_edges = has_edges || triangle->sharp[side] != 0;
    if (query.flats.has(mesh, triangle->flat)) continue;
    if (triangle->flat != flat) {
      flat = triangle->flat;
      deepest = plane_separation(query.solid, normal_on(*triangle, side),
                                 std::fabs(height_above(*triangle, query.origin)));
      find_low_points(query, deepest);
    }
    if (!may_hold(mesh, query, *triangle, low)) continue;

    const Index count = low.count;
    low.count = 0;
    for (Index i = 0; i < count; ++i) {
      const Triangle* beneath = triangle_beneath(mesh, query, *triangle, low.points[i]);
      if (beneath == nullptr) continue;
      low.points[i].triangle = number_of(mesh, *beneath);
      low.add(low.points[i]);
    }
    const Index number = number_of(mesh, *triangle);
    query.flats.add(number, low.count == count);
    if (low.count == count) {
      collect_manifold(query, deepest, flat, number);
    } else {
      collect(query, {low.points, low.count}, deepest.normal, flat, number);
    }
  }
  return has_edges;
}

}  // namespace scree
