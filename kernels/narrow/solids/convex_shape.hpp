// A solid or a flat polygon, placed in a frame near the contact, and the tolerances of its
// geometry.
#pragma once

#include "kernels/math/tensor.hpp"
#include "kernels/shapes/shape.hpp"

namespace scree {

/// A convex shape, as all points within `margin` of a convex core. A sphere's core is a point, and
/// a capsule's a segment. An ellipsoid's is the ellipsoid shrunk by its margin, so that cores
/// seldom overlap.
struct ConvexShape {
  ShapeType type = ShapeType::sphere;  ///< `mesh` for a flat polygon
  Index first_vertex = 0;              ///< a hull's first vertex, as `corners` counts them
  Vec3d centre;
  Tensor axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};  ///< its local axes, as rows
  Vec3d half;  ///< the half lengths along those; for a cylinder, x and y are the radius
  double margin = 0;
  double bound = 0;            ///< the radius of its bounding sphere about `centre`
  double scale = 1;            ///< the factor on `vertices` and `faces`
  Span<const Vec3d> vertices;  ///< hull and polygon, in its own axes
  Span<const HullFace> faces;
  const Index* corners = nullptr;  ///< the face corners of all hulls
};

/// The direction in which two shapes are furthest apart, or overlap least.
struct Separation {
  Vec3d normal{0, 0, 1};  ///< from b towards a
  double distance = 0;    ///< negative for an overlap
  Vec3d point;            ///< the witness point on a; that on b is `point - normal * distance`
};

SCREE_INLINE Separation swapped(const Separation& found) {
  return {-found.normal, found.distance, found.point - found.normal * found.distance};
}

/// The axes of a body with the orientation `q`, as rows. `q` need not have unit length.
SCREE_INLINE Tensor axes_of(const Quaternion& q) {
  const Vec3d twice = q.v * (2 / (q.w * q.w + dot(q.v, q.v)));
  const Vec3d squares = scale(q.v, twice);
  const Vec3d turns = twice * q.w;
  const Vec3d products{q.v.y * twice.z, q.v.z * twice.x, q.v.x * twice.y};
  return {{1 - (squares.y + squares.z), products.z + turns.z, products.y - turns.y},
          {products.z - turns.z, 1 - (squares.z + squares.x), products.x + turns.x},
          {products.y + turns.y, products.x - turns.x, 1 - (squares.x + squares.y)}};
}

/// The vector whose components along the rows of `axes` are `a`.
SCREE_INLINE Vec3d from_axes(const Tensor& axes, const Vec3d& a) {
  return axes.x * a.x + axes.y * a.y + axes.z * a.z;
}

/// The length to which tolerances refer, given two bounding radii: the smaller, unless the larger
/// shape's rounding errors would exceed the tolerances.
SCREE_INLINE double size_of(double bound_a, double bound_b) {
  return min(bound_a, bound_b) + 1e-4 * max(bound_a, bound_b);
}

SCREE_INLINE double size_of(const ConvexShape& a, const ConvexShape& b) {
  return size_of(a.bound, b.bound);
}

/// Distances that differ by less than this fraction of `size_of` are equal but for rounding.
inline constexpr double tie_tolerance = 1e-9;

/// A unit vector at right angles to `a`, which is not zero.
SCREE_INLINE Vec3d across(const Vec3d& a) {
  const Vec3d side = square(a.x) > 0.4 * dot(a, a) ? Vec3d{-a.y, a.x, 0} : Vec3d{0, -a.z, a.y};
  return side * (1 / length(side));
}

SCREE_INLINE double with_sign_of(double sign, double value) { return sign < 0 ? -value : value; }

SCREE_INLINE Vec3d magnitudes(const Vec3d& a) {
  return {std::fabs(a.x), std::fabs(a.y), std::fabs(a.z)};
}

/// Splits `way` into a unit direction and a length. If it is zero, the direction is `otherwise`.
SCREE_INLINE Proximity direction_and_length(const Vec3d& way, const Vec3d& otherwise) {
  return proximity_at(way, otherwise, 0);
}

SCREE_INLINE Index furthest_vertex(Span<const Vec3d> vertices, const Vec3d& direction) {
  Index best = 0;
  double furthest = -infinity;
  for (Index i = 0; i < vertices.size; ++i) {
    const double height = dot(vertices[i], direction);
    best = height > furthest ? i : best;
    furthest = max(height, furthest);
  }
  return best;
}

}  // namespace scree
