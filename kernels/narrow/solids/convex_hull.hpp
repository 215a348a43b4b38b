// Convex hulls, and flat convex polygons.
#pragma once

#include "kernels/narrow/solids/solid_traits.hpp"

namespace scree {

/// The squared sine of the angle between an edge and the plane perpendicular to the unit vector
/// `d`.
SCREE_INLINE double steepness(const Vec3d& edge, const Vec3d& d) {
  return square(dot(edge, d)) / dot(edge, edge);
}

/// Copies a polygon's corners into `face`. If there are too many, evenly spread ones are kept.
template <class VertexAt>
SCREE_INLINE void add_corners(const ConvexShape& shape, Index count, const VertexAt& vertex_at,
                              Face& face) {
  const Index kept = min(count, Index{most_face_corners});
  for (Index i = 0; i < kept; ++i) {
    const Index vertex = vertex_at(kept == count ? i : i * count / kept);
    face.add(shape.vertices[vertex] * shape.scale, vertex);
  }
}

struct HullSolid : SolidTraits {
  static constexpr bool has_exact_distance = false;

  SCREE_INLINE static void set_up(const Shape& shape, double scale, const Geometry& geometry,
                                  ConvexShape& hull) {
    hull.bound = shape.bound * scale;
    hull.scale = scale;
    hull.vertices = geometry.vertices.part(shape.first_point, shape.point_count);
    hull.faces = geometry.faces.part(shape.first_face, shape.face_count);
    hull.corners = geometry.corners.data;
    hull.first_vertex = shape.first_point;
  }

  SCREE_INLINE static Vec3d support(const ConvexShape& hull, const Vec3d& d) {
    return hull.vertices[furthest_vertex(hull.vertices, d)] * hull.scale;
  }

  /// The face whose normal is closest to `d` need not hold the support vertex, or the edge that the
  /// hull lies on. So this finds that vertex's flattest edge, and takes the better of its two
  /// faces.
  SCREE_INLINE static void face(const ConvexShape& hull, const Vec3d& d, Face& face) {
    const Index top = furthest_vertex(hull.vertices, d);
    const HullFace* best = hull.faces.data;
    double least = infinity;
    for (Index f = 0; f < hull.faces.size; ++f) {
      const HullFace& next = hull.faces[f];
      const Index* corners = hull.corners + next.first_corner;
      for (Index i = 0; i < next.corner_count; ++i) {
        if (corners[i] - hull.first_vertex != top) continue;
        const auto steepness_to = [&](Index k) {
          const Index vertex = corners[k % next.corner_count] - hull.first_vertex;
          return steepness(hull.vertices[vertex] - hull.vertices[top], d);
        };
        const double slope = min(steepness_to(i + 1), steepness_to(i + next.corner_count - 1));
        const bool squarer = dot(next.normal, d) > dot(best->normal, d) + tie_tolerance;
        if (slope < least - 1e-14 || (slope <= least + 1e-14 && squarer)) {
          least = slope;
          best = &next;
        }
      }
    }
    face.normal = best->normal;
    const auto vertex_at = [&](Index i) {
      return hull.corners[best->first_corner + i] - hull.first_vertex;
    };
    add_corners(hull, best->corner_count, vertex_at, face);
  }

  /// The signed distance to the plane of the face that the point is furthest above.
  SCREE_INLINE static Proximity nearest(const ConvexShape& hull, const Vec3d& point) {
    Proximity best{{0, 0, 1}, -infinity, 0};
    for (Index i = 0; i < hull.faces.size; ++i) {
      const double height = dot(hull.faces[i].normal, point) - hull.faces[i].offset * hull.scale;
      if (height > best.distance) best = {hull.faces[i].normal, height, 0};
    }
    return best;
  }

  template <class Corner, class Curve>
  SCREE_INLINE static void visit_extremes(const ConvexShape& hull, Corner&& corner,
                                          Curve&& /*curve*/) {
    for (Index i = 0; i < hull.vertices.size; ++i) corner(hull.vertices[i] * hull.scale, i);
  }
};

/// A two-sided piece of a wall: the hull of its corners, without faces.
struct FlatPolygon : HullSolid {
  SCREE_INLINE static void face(const ConvexShape& polygon, const Vec3d& d, Face& face) {
    add_corners(
        polygon, polygon.vertices.size, [](Index i) { return i; }, face);
    if (face.count < 3) return;
    const Vec3d area = cross(face.points[1] - face.points[0], face.points[2] - face.points[0]);
    if (dot(area, area) > 0) face.normal = area * with_sign_of(dot(area, d), 1 / length(area));
  }
};

}  // namespace scree
