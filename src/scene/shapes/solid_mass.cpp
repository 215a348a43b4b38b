#include "src/scene/shapes/solid_mass.hpp"

#include <algorithm>

#include "kernels/bodies/grain.hpp"
#include "src/scene/shapes/overlap.hpp"

// A ShapeType without a case here is an error, whatever the compiler's flags.
#pragma GCC diagnostic error "-Wswitch"

namespace scree {
namespace {

Tensor diagonal(double x, double y, double z) { return {{x, 0, 0}, {0, y, 0}, {0, 0, z}}; }

/// The inertia tensor ÷ mass in principal axes, from the means of x², y² and z².
Tensor unit_inertia_of_means(const Vec3d& means) {
  return diagonal(means.y + means.z, means.z + means.x, means.x + means.y);
}

VolumeProperties capsule_properties(double radius, double height) {
  const double barrel = pi * square(radius) * height;
  const double caps = sphere_volume(radius);
  const double volume = barrel + caps;
  const double across = square(radius) * (barrel / 4 + caps / 5) / volume;
  // A cap's centre of mass is 3/8 of the radius beyond its base.
  const double of_caps = square(height) / 4 + 3 * height * radius / 8 + square(radius) / 5;
  const double along = (barrel * square(height) / 12 + caps * of_caps) / volume;
  return {volume, {}, unit_inertia_of_means({across, across, along})};
}

/// Adds the tetrahedron between a triangle and the origin. Weights of 1/20 at each corner and 4/5
/// at the centroid integrate any quadratic exactly.
void add_tetrahedron(const Vec3d& a, const Vec3d& b, const Vec3d& c, Moments& moments) {
  const double volume = dot(a, cross(b, c)) / 6;
  for (const Vec3d& point : {Vec3d{}, a, b, c}) moments.add(point, volume / 20);
  moments.add((a + b + c) / 4.0, volume * 0.8);
}

VolumeProperties hull_properties(const Shape& hull, const HostGeometry& geometry) {
  Moments moments;
  for (const HullFace& face : std::span(geometry.faces).subspan(hull.first_face, hull.face_count)) {
    const auto corner = [&](Index i) {
      return geometry.vertices[geometry.corners[face.first_corner + i]];
    };
    for (Index i = 2; i < face.corner_count; ++i)
      add_tetrahedron(corner(0), corner(i - 1), corner(i), moments);
  }
  return moments.properties();
}

VolumeProperties mesh_properties(const Shape& mesh, const HostGeometry& geometry) {
  Moments moments;
  for (Index i = 0; i < mesh.face_count; ++i) {
    const auto& [a, b, c] = geometry.triangles[mesh.first_face + i].corners;
    add_tetrahedron(geometry.vertices[a], geometry.vertices[b], geometry.vertices[c], moments);
  }
  return moments.properties();
}

VolumeProperties volume_properties_of(const Shape& shape, const HostGeometry& geometry) {
  const Vec3d& size = shape.size;
  const double disc = square(shape.radius);
  switch (shape.type) {
    case ShapeType::ellipsoid:
      return {
          pi / 6 * size.x * size.y * size.z, {}, unit_inertia_of_means(scale(size, size) / 20.0)};
    case ShapeType::box:
      return {size.x * size.y * size.z, {}, unit_inertia_of_means(scale(size, size) / 12.0)};
    case ShapeType::cylinder:
      return {
          pi * disc * size.z, {}, unit_inertia_of_means({disc / 4, disc / 4, square(size.z) / 12})};
    case ShapeType::capsule:
      return capsule_properties(shape.radius, size.z);
    case ShapeType::convex:
      return hull_properties(shape, geometry);
    case ShapeType::mesh:
      return mesh_properties(shape, geometry);
    case ShapeType::sphere:
    case ShapeType::plane:
    case ShapeType::tank:
    case ShapeType::revolved:
      break;
  }
  const double own = sphere_inertia_factor * disc;
  return {sphere_volume(shape.radius), {}, diagonal(own, own, own)};
}

VolumeProperties placed_properties(const BodyShape& part, const HostGeometry& geometry) {
  VolumeProperties properties = volume_properties_of(part.shape, geometry);
  properties.centre = to_world(part.pose, properties.centre);
  if (part.shape.type != ShapeType::sphere) {
    properties.unit_inertia = rotate(part.pose.orientation, properties.unit_inertia);
  }
  return properties;
}

/// Combines the pieces by the parallel axis theorem.
MassProperties sum_of(const std::vector<VolumeProperties>& pieces, double density) {
  double volume = 0;
  Vec3d moment;
  for (const VolumeProperties& properties : pieces) {
    volume += properties.volume;
    moment += properties.centre * properties.volume;
  }
  MassProperties total{.centre = moment / volume};
  Tensor inertia;
  for (const VolumeProperties& properties : pieces) {
    const double mass = density * properties.volume;
    const Tensor unit_inertia =
        sum_of(properties.unit_inertia, unit_inertia_of_point(properties.centre - total.centre));
    total.mass += mass;
    inertia = sum_of(inertia, scaled(unit_inertia, mass));
  }
  total.inertia = {inertia.x, inertia.y, inertia.z};
  return total;
}

/// Zeroes the components of the centre of mass and the products of inertia that are within the
/// relative `error`, so that a balanced wheel is exactly balanced.
void restore_symmetry(MassProperties& mass, double error) {
  std::array<Vec3d, 3>& inertia = mass.inertia;
  const double reach = root((inertia[0].x + inertia[1].y + inertia[2].z) / mass.mass);
  for (int row = 0; row < 3; ++row) {
    if (std::fabs(mass.centre[row]) <= error * reach) mass.centre[row] = 0;
    for (int column = 0; column < row; ++column) {
      const double noise = error * min(inertia[row][row], inertia[column][column]);
      if (std::fabs(inertia[row][column]) <= noise) inertia[row][column] = 0;
      inertia[column][row] = inertia[row][column];
    }
  }
}

/// The greatest distance of the shape from a point in its own axes. For an ellipsoid it is only an
/// upper bound, unless the point is the centre.
double furthest_from(const Vec3d& point, const Shape& shape, const HostGeometry& geometry) {
  const Vec3d corner = highest(point, -point) + shape.size / 2.0;
  switch (shape.type) {
    case ShapeType::box:
      return length(corner);
    case ShapeType::cylinder:
      return length(Vec3d{length(Vec3d{point.x, point.y, 0}) + shape.radius, 0, corner.z});
    case ShapeType::capsule:
      return length(corner) + shape.radius;
    case ShapeType::convex:
    case ShapeType::mesh: {
      double furthest = 0;
      for (Index i = 0; i < shape.point_count; ++i) {
        furthest = max(furthest, length(geometry.vertices[shape.first_point + i] - point));
      }
      return furthest;
    }
    default:
      return length(point) + shape.bound;
  }
}

}  // namespace

MassProperties mass_of(std::span<const BodyShape> solids, const HostGeometry& geometry,
                       double density) {
  std::vector<VolumeProperties> pieces;
  for (const BodyShape& part : solids) pieces.push_back(placed_properties(part, geometry));
  const std::optional<Overlap> overlap = measure_overlap(solids, geometry);
  // Use the smaller of the two numerical integrals, which has the smaller error.
  if (overlap && overlap->excess.volume < overlap->whole.volume) {
    pieces.push_back(overlap->excess);
    pieces.back().volume *= -1;
  } else if (overlap) {
    pieces = {overlap->whole};
  }
  MassProperties total = sum_of(pieces, density);
  const bool has_mesh =
      std::ranges::any_of(solids, [](const BodyShape& part) { return part.shape.is_free; });
  const double rounding = has_mesh ? 1e-6 : 1e-12;
  restore_symmetry(total, overlap ? 1e-4 : rounding);
  return total;
}

GrainShape grain_shape_of(std::vector<BodyShape> solids, const HostGeometry& geometry) {
  const MassProperties mass = mass_of(solids, geometry, 1);
  double radius = 0;
  for (BodyShape& part : solids) {
    part.pose.position = part.pose.position - mass.centre;
    radius = max(radius, furthest_from(to_local(part.pose, {}), part.shape, geometry));
  }
  const Tensor inertia{mass.inertia[0], mass.inertia[1], mass.inertia[2]};
  return {std::move(solids), radius, mass.mass / sphere_volume(radius),
          scaled(inertia, 1 / (mass.mass * square(radius)))};
}

}  // namespace scree
