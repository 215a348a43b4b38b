// Solids for tests, and brute-force answers about them that share no code with the narrow phase.
#pragma once

#include <algorithm>
#include <random>
#include <vector>

#include "kernels/narrow/pairs/solid_pair.hpp"

namespace scree {

struct Solids {
  HostGeometry geometry;
  std::mt19937_64 engine{7};

  double uniform(double low, double high) {
    return low + (high - low) * static_cast<double>(engine() >> 11) * 0x1p-53;
  }

  Vec3d direction() {
    const double z = uniform(-1, 1);
    const double angle = uniform(0, 2 * pi);
    return {std::sqrt(1 - z * z) * std::cos(angle), std::sqrt(1 - z * z) * std::sin(angle), z};
  }

  Quaternion orientation() { return turned({}, direction() * uniform(0, pi)); }

  static Shape box(const Vec3d& size) { return {.type = ShapeType::box, .size = size}; }

  static Shape round(ShapeType type, double radius, double height) {
    return {.type = type, .radius = radius, .size = {0, 0, height}};
  }

  /// Each of the points is a vertex. Every three of them are tried as a face.
  Shape hull(const std::vector<Vec3d>& points) {
    Shape shape{.type = ShapeType::convex, .bound = 0};
    shape.first_point = geometry.vertices.size();
    shape.point_count = points.size();
    shape.first_face = geometry.faces.size();
    for (Index i = 0; i < points.size(); ++i) {
      geometry.vertices.push_back(points[i]);
      shape.bound = std::max(shape.bound, length(points[i]));
      for (Index j = i + 1; j < points.size(); ++j) {
        for (Index k = j + 1; k < points.size(); ++k) try_face(points, i, j, k, shape.first_point);
      }
    }
    shape.face_count = geometry.faces.size() - shape.first_face;
    return shape;
  }

  void try_face(const std::vector<Vec3d>& points, Index i, Index j, Index k, Index first) {
    Vec3d normal = cross(points[j] - points[i], points[k] - points[i]);
    normal = normal / length(normal);
    std::vector<Index> on;
    int sides = 0;
    for (Index m = 0; m < points.size(); ++m) {
      const double height = dot(points[m] - points[i], normal);
      if (std::fabs(height) < 1e-12) on.push_back(m);
      sides |= (height >= 1e-12 ? 1 : 0) | (height <= -1e-12 ? 2 : 0);
      if (sides == 3) return;
    }
    if (on[0] != i || on[1] != j || on[2] != k) return;
    if (sides == 1) normal = -normal;
    std::sort(on.begin() + 1, on.end(), [&](Index p, Index q) {
      return p != q && dot(cross(points[p] - points[i], points[q] - points[i]), normal) > 0;
    });
    geometry.faces.push_back(
        {normal, dot(normal, points[i]), Index(geometry.corners.size()), Index(on.size())});
    for (const Index m : on) geometry.corners.push_back(first + m);
  }

  Shape box_hull(const Vec3d& size) {
    std::vector<Vec3d> points(8);
    for (int i = 0; i < 8; ++i) {
      points[i] = scale(size, {(i & 1) - 0.5, (i >> 1 & 1) - 0.5, (i >> 2) - 0.5});
    }
    return hull(points);
  }

  Shape prism(int sides, double radius, double height) {
    std::vector<Vec3d> points;
    for (int i = 0; i < sides; ++i) {
      const double angle = 2 * pi * i / sides;
      for (const double z : {-height / 2, height / 2}) {
        points.push_back({radius * std::cos(angle), radius * std::sin(angle), z});
      }
    }
    return hull(points);
  }

  Shape pebble(int vertices, const Vec3d& size) {
    std::vector<Vec3d> points(vertices);
    for (Vec3d& point : points) point = scale(direction(), size) * 0.5;
    return hull(points);
  }

  Shape any(ShapeType type) {
    const Vec3d size{uniform(0.4, 2), uniform(0.4, 2), uniform(0.4, 2)};
    if (type != ShapeType::convex) return {.type = type, .radius = size.x / 2, .size = size};
    const int kind = static_cast<int>(engine() % 4);
    if (kind == 0) return box_hull(size);
    return kind == 1 ? prism(5, size.x / 2, size.z) : pebble(4 * kind + 2, size);
  }

  /// How far the solid extends from its position along a unit vector.
  [[nodiscard]] double extent(const PlacedShape& solid, const Vec3d& direction) const {
    const Vec3d d = rotate(inverse(solid.pose.orientation), direction);
    const Shape& shape = solid.shape;
    const double x = std::fabs(d.x) * shape.size.x / 2;
    const double y = std::fabs(d.y) * shape.size.y / 2;
    const double z = std::fabs(d.z) * shape.size.z / 2;
    double most = shape.radius;
    if (shape.type == ShapeType::ellipsoid) most = std::sqrt(x * x + y * y + z * z);
    if (shape.type == ShapeType::box) most = x + y + z;
    if (shape.type == ShapeType::cylinder) most = z + most * std::sqrt(d.x * d.x + d.y * d.y);
    if (shape.type == ShapeType::capsule) most += z;
    const Vec3d* vertex = geometry.vertices.data() + shape.first_point;
    for (Index i = 0; i < shape.point_count; ++i, ++vertex) {
      const double height = vertex->x * d.x + vertex->y * d.y + vertex->z * d.z;
      if (i == 0 || height > most) most = height;
    }
    return most * solid.scale;
  }

  /// The width of the slab between two solids. The signed distance is the largest such width.
  [[nodiscard]] double slab(const PlacedShape& a, const PlacedShape& b, const Vec3d& normal) const {
    return dot(a.pose.position - b.pose.position, normal) - extent(a, -normal) - extent(b, normal);
  }

  /// A random search over all directions, and then ever closer to the best so far.
  double widest_slab(const PlacedShape& a, const PlacedShape& b, Vec3d normal) {
    double widest = slab(a, b, normal);
    for (int i = 0; i < 400; ++i) {
      Vec3d next = normal + direction() * (i < 200 ? 100 : std::pow(0.93, i - 200));
      next = next / length(next);
      const double width = slab(a, b, next);
      if (width > widest) normal = next;
      widest = std::max(widest, width);
    }
    return widest;
  }

  /// Zero on the surface, and close to it about the signed distance.
  [[nodiscard]] double level(const PlacedShape& solid, const Vec3d& point) const {
    const Vec3d p = to_local(solid.pose, point) / solid.scale;
    const Shape& shape = solid.shape;
    const Vec3d half = shape.size / 2.0;
    const double radial = std::hypot(p.x, p.y);
    const double axial = std::fabs(p.z) - half.z;
    double most = length(p) - shape.radius;
    if (shape.type == ShapeType::ellipsoid) {
      most = (length(Vec3d{p.x / half.x, p.y / half.y, p.z / half.z}) - 1) *
             std::min({half.x, half.y, half.z});
    }
    if (shape.type == ShapeType::box) {
      most = std::max({std::fabs(p.x) - half.x, std::fabs(p.y) - half.y, axial});
    }
    if (shape.type == ShapeType::cylinder) most = std::max(radial - shape.radius, axial);
    if (shape.type == ShapeType::capsule) {
      most = std::hypot(radial, std::max(axial, 0.0)) - shape.radius;
    }
    for (Index i = 0; i < shape.face_count; ++i) {
      const HullFace& face = geometry.faces[shape.first_face + i];
      most = std::max(i == 0 ? -infinity : most, dot(face.normal, p) - face.offset);
    }
    return most * solid.scale;
  }

  /// In the order of their features.
  [[nodiscard]] std::vector<ContactPoint> collide(const PlacedShape& a, const PlacedShape& b,
                                                  double reach) const {
    std::vector<ContactPoint> found(8);
    ContactPoints points{host_span(found)};
    ConvexWorkspace work;
    collide_solids(view_of(geometry), a, b, {}, reach, work, points);
    found.resize(points.count);
    std::ranges::sort(found, {}, &ContactPoint::feature);
    return found;
  }
};

inline ContactPoint deepest_of(const std::vector<ContactPoint>& points) {
  return points.empty() ? ContactPoint{.gap = infinity}
                        : std::ranges::min(points, {}, &ContactPoint::gap);
}

inline constexpr ShapeType solid_types[] = {ShapeType::sphere,  ShapeType::ellipsoid,
                                            ShapeType::box,     ShapeType::cylinder,
                                            ShapeType::capsule, ShapeType::convex};

}  // namespace scree
