// The contact points of two meshes, from vertex-triangle and edge-edge pairs.
//
// Most such pairs of features are not contacts. One counts if both meshes fall away from its plane,
// which makes it a local minimum of their distance.
#pragma once

#include "kernels/narrow/meshes/placed_mesh.hpp"
#include "kernels/narrow/walls/wall_query.hpp"

namespace scree {

/// A point on or just beside a triangle of a mesh.
struct MeshPoint {
  const PlacedMesh& of;
  const Triangle& triangle;
  Vec3d at;

  [[nodiscard]] SCREE_INLINE MeshPoint moved(const Vec3d& way) const {
    return {of, triangle, at + way};
  }
};

/// A point on the line of an edge.
struct EdgePoint {
  MeshPoint start;
  Vec3d along;   ///< from the edge's start to its end
  double share;  ///< the point's parameter: 0 at the start, 1 at the end

  /// How far the point lies beyond an end of the edge, or 0.
  [[nodiscard]] SCREE_INLINE double overhang() const {
    return share >= 0 && share <= 1 ? 0 : max(-share, share - 1) * length(along);
  }
  [[nodiscard]] SCREE_INLINE MeshPoint on_line() const { return start.moved(along * share); }
  /// A point of the edge near this one, but clear of the triangles that meet it only at an end.
  [[nodiscard]] SCREE_INLINE MeshPoint on_edge() const {
    return start.moved(along * clamp(share, 0.05, 0.95));
  }
};

/// Whether the point is under the surface of its mesh, by at most `most` along the unit vector
/// `up`.
SCREE_NOINLINE bool is_buried(const MeshPoint& point, const Vec3d& up, double most) {
  const PlacedMesh& placed = point.of;
  const Vec3d own = placed.to_own(point.at);
  const Vec3d way = placed.axes * up;
  double nearest = most / placed.scale;
  bool is_under = false;
  TriangleSearch search = placed.search(point.at + up * (most / 2), most / 2);
  while (const Triangle* triangle = search.next(placed.mesh)) {
    const double rate = dot(triangle->normal, way);
    const double cover = -height_above(*triangle, own) / rate;
    if (!(cover >= 0 && cover < nearest) ||
        distance_beside(placed.mesh, *triangle, own + way * cover) > seam_tolerance(*triangle, 0))
      continue;
    nearest = cover;
    is_under = rate > 0 || !placed.is_closed();
  }
  return is_under;
}

/// Whether a triangle's steepest ascent along `up` is more than slight, and leads from `point` into
/// the triangle. Testing its corners can miss that, if they are all far to the side.
SCREE_INLINE bool climbs(const Mesh& mesh, const Triangle& triangle, const Vec3d& point,
                         const Vec3d& up, double bound) {
  const Proximity slope = direction_and_length(tangential_part(up, triangle.normal), {});
  const Vec3d uphill =
      point + slope.normal * (depth_tolerance(bound) + 4 * triangle.plane_tolerance);
  return slope.distance > smooth_angle && distance_beside(mesh, triangle, uphill) == 0;
}

/// Whether the outside of the mesh faces a unit `direction` at the point, and no triangle there
/// rises through the plane that is `clearance` ahead. `size` scales the tolerances.
SCREE_NOINLINE bool is_turned_towards(const MeshPoint& point, const Vec3d& direction,
                                      double clearance, double size) {
  const PlacedMesh& placed = point.of;
  const Vec3d own = placed.to_own(point.at);
  const Vec3d way = placed.axes * direction;
  const Vec3d ahead = own + way * (clearance / placed.scale);
  const double bound = size / placed.scale;
  bool is_outside = !placed.is_closed();
  TriangleSearch search = search_through(point.triangle, own, bound);
  for (const Triangle* triangle = &point.triangle; triangle != nullptr;
       triangle = next_through(placed.mesh, search)) {
    if (rises(placed.mesh, *triangle, ahead, way, smooth_angle, bound) ||
        (clearance == 0 && climbs(placed.mesh, *triangle, own, way, bound)))
      return false;
    is_outside = is_outside || dot(triangle->normal, way) > smooth_angle;
  }
  return is_outside;
}

/// Whether a point that seems to penetrate by `depth` under `entry`, where the other mesh has this
/// `normal`, has a shorter way out through another face. For example, a box that overhangs a table
/// has its corners behind the table's side, but rests on its top.
SCREE_NOINLINE bool has_shorter_way_out(const MeshPoint& sunk, const MeshPoint& entry,
                                        const Vec3d& normal, double depth, double size) {
  const PlacedMesh& other = entry.of;
  const double range = 0.9 * depth - depth_tolerance(size);
  if (range <= 0) return false;
  TriangleSearch search = other.search(sunk.at, range);
  while (const Triangle* face = next_through(other.mesh, search)) {
    if (rises(other.mesh, *face, other.to_own(entry.at), other.axes * normal, smooth_angle,
              size / other.scale))
      continue;
    for (Index side = 0; side < other.side_count(); ++side) {
      if (is_turned_towards(sunk, -other.normal(*face, side), 0, size)) return true;
    }
  }
  return false;
}

/// Whether the point is on a rim: an edge that has a triangle on one side only.
SCREE_NOINLINE bool is_on_rim(const MeshPoint& point, double size) {
  const PlacedMesh& placed = point.of;
  TriangleSearch search = placed.search(point.at, 2 * edge_tolerance(size));
  while (const Triangle* triangle = search.next(placed.mesh)) {
    const auto corner = [&](Index k) {
      return placed.mesh.vertices[triangle->corners[k]] - search.point;
    };
    for (Index k = 0; k < 3; ++k) {
      if (has_bit(triangle->sharp[0] & triangle->sharp[1], k) &&
          length(nearest_between(corner(k), corner(next_corner(k)))) <= search.radius)
        return true;
    }
  }
  return false;
}

/// Collects the contact points of mesh `a`, whose origin is that of the query, with mesh `b`.
class MeshPair {
 public:
  SCREE_INLINE MeshPair(WallQuery& query, const PlacedMesh& a, const PlacedMesh& b)
      : query_(query),
        a_(a),
        b_(b),
        are_sheets_(!a.is_closed() && !b.is_closed()),
        depth_(are_sheets_ ? 0.01 * query.size
                           : min((a.thickness + b.thickness) / 2, 0.05 * query.size)),
        rim_margin_(are_sheets_ ? depth_ / 2 : 0),
        reach_(query.reach + rim_margin_),
        range_(1.01 * max(reach_, depth_) + edge_tolerance(query.size)) {}

  SCREE_NOINLINE void collide() const {
    visit_near(a_, b_, [&](const Triangle& triangle) {
      collide_corners(a_, triangle, b_);
      for (Index k = 0; k < 3; ++k) {
        if (has_bit(a_.edges_of(triangle), k)) collide_edge(triangle, {triangle, k});
      }
    });
    visit_near(b_, a_, [&](const Triangle& triangle) { collide_corners(b_, triangle, a_); });
  }

 private:
  /// Visits the triangles of `own` that may be in range of the other mesh.
  template <class Visit>
  SCREE_INLINE void visit_near(const PlacedMesh& own, const PlacedMesh& other,
                               const Visit& visit) const {
    const auto is_near = [&](const MeshBvhNode& node) {
      const Vec3d half = (node.box.high - node.box.low) * (own.scale / 2);
      const Vec3d middle = own.from_own((node.box.low + node.box.high) * 0.5);
      const auto extent = [&](const Vec3d& axis) { return dot(magnitudes(own.axes * axis), half); };
      const Vec3d extents{extent(other.axes.x), extent(other.axes.y), extent(other.axes.z)};
      return search_box(other, middle, length(half), extents).next(other.mesh) != nullptr;
    };
    visit_triangles(own.mesh, is_near, visit);
  }

  /// A search for the triangles in range of an object at `middle`, which has this bounding `radius`
  /// and these half `extents` along the axes of the mesh.
  [[nodiscard]] SCREE_INLINE TriangleSearch search_box(const PlacedMesh& placed,
                                                       const Vec3d& middle, double radius,
                                                       const Vec3d& extents) const {
    TriangleSearch search = placed.search(middle, radius + range_);
    const Vec3d half = (extents + Vec3d{range_, range_, range_}) * (1 / placed.scale);
    search.box = {search.point - half, search.point + half};
    return search;
  }

  [[nodiscard]] SCREE_INLINE bool is_in_range(double gap) const {
    return gap <= reach_ && gap >= -depth_;
  }

  SCREE_INLINE void collide_corners(const PlacedMesh& own, const Triangle& triangle,
                                    const PlacedMesh& other) const {
    for (Index k = 0; k < 3; ++k) {
      const Index vertex = triangle.corners[k];
      if (has_bit(triangle.own_corners, k))
        collide_corner({own, triangle, own.vertex(vertex)}, vertex, other);
    }
  }

  SCREE_NOINLINE void collide_corner(const MeshPoint& corner, Index vertex,
                                     const PlacedMesh& other) const {
    TriangleSearch search = other.search(corner.at, range_);
    while (const Triangle* face = search.next(other.mesh)) {
      for (Index side = 0; side < other.side_count(); ++side) {
        const double gap =
            height_above(*face, search.point) * (side == 0 ? other.scale : -other.scale);
        if (!is_in_range(gap) || !is_above(other, *face, side, search.point, gap)) continue;
        const Vec3d normal = other.normal(*face, side);
        if (!is_turned_towards(corner, -normal, max(gap, 0.0), query_.size)) continue;
        const MeshPoint foot{other, *face, corner.at - normal * gap};
        if (&other == &b_) {
          add(corner, foot, normal, gap, hash_ids(vertex, face->flat));
        } else {
          add(foot, corner, -normal, gap, hash_ids(~face->flat, vertex));
        }
      }
    }
  }

  /// Whether a point, in the mesh's own axes, is over a triangle, or over its plane just beyond a
  /// concave edge.
  [[nodiscard]] SCREE_NOINLINE bool is_above(const PlacedMesh& placed, const Triangle& face,
                                             Index side, const Vec3d& point, double gap) const {
    const Mesh& mesh = placed.mesh;
    const double seam = seam_tolerance(face, 0) + edge_tolerance(query_.size) / placed.scale;
    const double sunk = max(-gap, 0.0) / placed.scale;
    const double beside = distance_beside(mesh, face, point);
    if (beside <= seam) return true;
    Vec3d viewpoint = normal_on(face, side) * (2.0 * face.plane_tolerance);
    for (const Index corner : face.corners) viewpoint += mesh.vertices[corner] * (1.0 / 3);
    const LowPoint low{point - viewpoint, range_beyond(gap) / placed.scale, depth_ / placed.scale};
    const Vec3d normal = placed.normal(face, side);
    return (beside <= seam + smooth_angle * sunk ||
            is_beyond_concave_edge(mesh, face, viewpoint, low, seam + sunk)) &&
           is_buried({placed, face, placed.from_own(point) - normal * gap}, normal, range_);
  }

  SCREE_NOINLINE void collide_edge(const Triangle& triangle, const MeshEdge& edge) const {
    const Vec3d start = a_.vertex(edge.first);
    const Vec3d along = a_.vertex(edge.second) - start;
    const Vec3d half = b_.axes * along * 0.5;
    TriangleSearch search = search_box(b_, start + along * 0.5, length(half), magnitudes(half));
    while (const Triangle* other = search.next(b_.mesh)) {
      const double height = std::fabs(height_above(*other, search.point)) - other->plane_tolerance;
      if (height * b_.scale - std::fabs(dot(other->normal, half)) > range_) continue;
      for (Index k = 0; k < 3; ++k) {
        if (!has_bit(b_.edges_of(*other), k)) continue;
        const MeshEdge theirs(*other, k);
        const Vec3d from = b_.vertex(theirs.first);
        collide_edges({a_, triangle, start}, along, {b_, *other, from},
                      b_.vertex(theirs.second) - from, hash_ids(edge.feature(), theirs.feature()));
      }
    }
  }

  /// Collides two edges, which run from `of_a` along `u` and from `of_b` along `v`.
  SCREE_INLINE void collide_edges(const MeshPoint& of_a, const Vec3d& u, const MeshPoint& of_b,
                                  const Vec3d& v, Index feature) const {
    const Vec3d offset = of_a.at - of_b.at;
    const Vec3d both = cross(u, v);
    if (square(dot(offset, both)) > square(range_) * dot(both, both)) return;
    const bool are_skew = dot(both, both) > 1e-8 * dot(u, u) * dot(v, v);
    const double s = are_skew ? dot(cross(v, offset), both) / dot(both, both) : 0;
    const auto share_of_b = [&](double share) { return dot(offset + u * share, v) / dot(v, v); };
    const Vec3d to_b = v * clamp(share_of_b(clamp(s, 0.0, 1.0)), 0.0, 1.0);
    const MeshPoint on_a = of_a.moved(u * clamp(dot(to_b - offset, u) / dot(u, u), 0.0, 1.0));
    const MeshPoint on_b = of_b.moved(to_b);
    const Vec3d way = on_a.at - on_b.at;
    if (dot(way, way) > square(range_)) return;

    const EdgePoint line_a{of_a, u, s};
    const EdgePoint line_b{of_b, v, share_of_b(s)};
    if (are_skew) collide_lines(line_a, line_b, both / length(both), feature);
    // Otherwise an end point is nearest. That gives a reliable normal only at some distance.
    const double distance = length(way);
    if ((are_skew && line_a.overhang() + line_b.overhang() == 0) ||
        distance <= edge_tolerance(query_.size) || distance > reach_)
      return;
    if (face_each_other(on_a, on_b, way / distance))
      add(on_a, on_b, way / distance, distance, hash_ids(feature, 0));
  }

  /// Collides two edges at the closest points of their lines, which may have passed through each
  /// other. One edge counts beyond its end where it continues inside its mesh, so that a blade
  /// which slides into a notch meets both sides.
  SCREE_INLINE void collide_lines(const EdgePoint& on_a, const EdgePoint& on_b, Vec3d normal,
                                  Index feature) const {
    const double margin = edge_tolerance(query_.size);
    for (Index turn = 0; turn < 2; ++turn, normal = -normal) {
      const double gap = dot(on_a.start.at - on_b.start.at, normal);
      if (is_in_range(gap) && max(on_a.overhang(), on_b.overhang()) <= range_beyond(gap) &&
          min(on_a.overhang(), on_b.overhang()) <= margin &&
          face_each_other(on_a.on_edge(), on_b.on_edge(), normal) &&
          (on_a.overhang() <= margin || is_buried(on_a.on_line(), -normal, range_)) &&
          (on_b.overhang() <= margin || is_buried(on_b.on_line(), normal, range_)))
        add(on_a.on_line(), on_b.on_line(), normal, gap, feature);
    }
  }

  /// How far a face or an edge counts beyond its end, where the mesh is concave: as far as a point
  /// can have sunk in, or can slide while it closes the gap.
  [[nodiscard]] SCREE_INLINE double range_beyond(double gap) const {
    return gap < 0 ? max(depth_, reach_)
                   : sideways_range(gap, reach_) + edge_tolerance(query_.size);
  }

  [[nodiscard]] SCREE_INLINE bool face_each_other(const MeshPoint& on_a, const MeshPoint& on_b,
                                                  const Vec3d& normal) const {
    return !has_rising_triangle(on_b, normal) && is_turned_towards(on_a, -normal, 0, query_.size) &&
           is_turned_towards(on_b, normal, 0, query_.size);
  }

  /// A quick rejection test on the point's own triangle, which spares most pairs of edges a search.
  [[nodiscard]] SCREE_INLINE bool has_rising_triangle(const MeshPoint& point,
                                                      const Vec3d& direction) const {
    const PlacedMesh& placed = point.of;
    return rises(placed.mesh, point.triangle, placed.to_own(point.at), placed.axes * direction,
                 smooth_angle, query_.size / placed.scale);
  }

  SCREE_NOINLINE void add(const MeshPoint& on_a, const MeshPoint& on_b, const Vec3d& normal,
                          double gap, Index feature) const {
    const bool has_rim =
        are_sheets_ && (is_on_rim(on_a, query_.size) || is_on_rim(on_b, query_.size));
    if (are_sheets_ && gap < depth_ && is_on_far_side(on_a, on_b, normal, gap, has_rim)) return;
    if (has_shorter_way_out(on_a, on_b, normal, -gap, query_.size) ||
        has_shorter_way_out(on_b, on_a, -normal, -gap, query_.size))
      return;
    const double margin = has_rim ? rim_margin_ : 0;
    collect(query_, {normal, gap - margin, on_a.at, feature, number_of(b_.mesh, on_b.triangle)});
  }

  /// Whether a contact of two open meshes is on the wrong side. Where they lie flat on each other,
  /// each seems to face the other with both sides. Rims are kept apart by a margin, so the sign of
  /// their gap decides. Elsewhere `a` is gently curved, and is taken to curve about its origin.
  [[nodiscard]] SCREE_INLINE bool is_on_far_side(const MeshPoint& on_a, const MeshPoint& on_b,
                                                 const Vec3d& normal, double gap,
                                                 bool has_rim) const {
    if (has_rim && gap < -rim_margin_) return true;
    if (!is_turned_towards(on_a, normal, 0, query_.size) ||
        !is_turned_towards(on_b, -normal, 0, query_.size))
      return false;
    return has_rim ? gap <= 1e-6 * rim_margin_ : dot(on_b.at, normal) > 0;
  }

  WallQuery& query_;
  const PlacedMesh& a_;
  const PlacedMesh& b_;
  bool are_sheets_;  ///< whether both meshes are open, and so have no inside
  double depth_;     ///< the deepest overlap that counts; deeper points are on the far side
  double rim_margin_;
  double reach_;
  double range_;  ///< the largest distance between two features that can count
};

}  // namespace scree
