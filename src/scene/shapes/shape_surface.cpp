#include "src/scene/shapes/shape_surface.hpp"

#include <span>

// A ShapeType without a case here is an error, whatever the compiler's flags.
#pragma GCC diagnostic error "-Wswitch"

namespace scree {
namespace {

Surface revolved_surface(std::span<const ProfilePoint> profile, std::int64_t sectors) {
  Surface surface;
  for (const ProfilePoint& point : profile) {
    for (std::int64_t sector = 0; sector < sectors; ++sector) {
      const SineCosine turn =
          sine_cosine(2 * pi * static_cast<double>(sector) / static_cast<double>(sectors));
      surface.points.push_back({point.r * turn.cosine, point.r * turn.sine, point.z});
    }
  }
  for (std::int64_t ring = 0; ring + sectors < std::ssize(surface.points); ring += sectors) {
    for (std::int64_t sector = 0; sector < sectors; ++sector) {
      const std::int64_t here = ring + sector;
      const std::int64_t next = ring + (sector + 1) % sectors;
      surface.add_quadrilateral(here, next, next + sectors, here + sectors);
    }
  }
  return surface;
}

/// A sphere if it has no height.
Surface capsule_surface(double radius, double height, std::int64_t sectors) {
  std::vector<ProfilePoint> meridian;
  for (std::int64_t ring = 0; ring <= sectors / 2; ++ring) {
    const SineCosine from_pole =
        sine_cosine(2 * pi * static_cast<double>(ring) / static_cast<double>(sectors));
    const ProfilePoint point{radius * from_pole.sine, -radius * from_pole.cosine};
    if (4 * ring <= sectors) meridian.push_back({point.r, point.z - height / 2});
    if (4 * ring > sectors || (4 * ring == sectors && height > 0)) {
      meridian.push_back({point.r, point.z + height / 2});
    }
  }
  return revolved_surface(meridian, sectors);
}

Surface ellipsoid_surface(const Vec3d& size, std::int64_t sectors) {
  Surface surface = capsule_surface(0.5, 0, sectors);
  for (Vec3d& point : surface.points) point = scale(point, size);
  return surface;
}

Surface cylinder_surface(double radius, double height, std::int64_t sectors) {
  const double z = height / 2;
  const std::array<ProfilePoint, 4> profile{{{0, -z}, {radius, -z}, {radius, z}, {0, z}}};
  return revolved_surface(profile, sectors);
}

Surface tank_surface(const Vec3d& size) {
  const double x = size.x / 2;
  const double y = size.y / 2;
  Surface surface;
  for (const double z : {0.0, size.z}) {
    surface.points.insert(surface.points.end(), {{-x, -y, z}, {x, -y, z}, {x, y, z}, {-x, y, z}});
  }
  surface.add_quadrilateral(3, 2, 1, 0);
  for (std::int64_t side = 0; side < 4; ++side) {
    surface.add_quadrilateral(side, (side + 1) % 4, (side + 1) % 4 + 4, side + 4);
  }
  return surface;
}

Surface box_surface(const Vec3d& size) {
  Surface surface = tank_surface(size);
  for (Vec3d& point : surface.points) point.z -= size.z / 2;
  surface.add_quadrilateral(4, 5, 6, 7);
  return surface;
}

Surface with_vertices_of(const Shape& shape, const HostGeometry& geometry) {
  const auto first = geometry.vertices.begin() + shape.first_point;
  return {{first, first + shape.point_count}};
}

Surface hull_surface(const Shape& hull, const HostGeometry& geometry) {
  Surface surface = with_vertices_of(hull, geometry);
  for (const HullFace& face : std::span(geometry.faces).subspan(hull.first_face, hull.face_count)) {
    const auto corner = [&](Index i) {
      return geometry.corners[face.first_corner + i] - hull.first_point;
    };
    for (Index i = 2; i < face.corner_count; ++i) {
      surface.triangles.push_back({corner(0), corner(i - 1), corner(i)});
    }
  }
  return surface;
}

Surface mesh_surface(const Shape& mesh, const HostGeometry& geometry) {
  Surface surface = with_vertices_of(mesh, geometry);
  for (Index i = 0; i < mesh.face_count; ++i) {
    const auto& [a, b, c] = geometry.triangles[mesh.first_face + i].corners;
    surface.triangles.push_back({a - mesh.first_point, b - mesh.first_point, c - mesh.first_point});
  }
  return surface;
}

}  // namespace

Surface surface_of(const Shape& shape, const HostGeometry& geometry, std::int64_t sectors) {
  switch (shape.type) {
    case ShapeType::sphere:
    case ShapeType::capsule:
      return capsule_surface(shape.radius, shape.size.z, sectors);
    case ShapeType::plane:
      break;
    case ShapeType::tank:
      return tank_surface(shape.size);
    case ShapeType::revolved:
      return revolved_surface(
          std::span(geometry.profiles).subspan(shape.first_point, shape.point_count), 64);
    case ShapeType::ellipsoid:
      return ellipsoid_surface(shape.size, sectors);
    case ShapeType::box:
      return box_surface(shape.size);
    case ShapeType::cylinder:
      return cylinder_surface(shape.radius, shape.size.z, sectors);
    case ShapeType::convex:
      return hull_surface(shape, geometry);
    case ShapeType::mesh:
      return mesh_surface(shape, geometry);
  }
  return {};
}

}  // namespace scree
