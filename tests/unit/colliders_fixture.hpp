// Grains and named shapes for tests of the narrow phase as a whole.
#pragma once

#include <span>

#include "kernels/narrow/narrow_phase.hpp"
#include "tests/unit/walls_fixture.hpp"

namespace scree {

/// What `NarrowPhase::find` gives.
struct FoundContacts {
  std::vector<Index> firsts;
  std::vector<ShapeContact> all;

  [[nodiscard]] std::span<const ShapeContact> of(std::size_t candidate) const {
    return std::span(all).subspan(firsts[candidate], firsts[candidate + 1] - firsts[candidate]);
  }
};

/// Each grain is of a kind of its own, and each named shape is a kinematic body.
struct ColliderScene : Walls {
  static constexpr double step = 0.01;

  Periodicity periodicity;
  std::vector<GrainKind> kinds;
  std::vector<PlacedShape> parts;
  std::vector<Sphere> spheres;
  std::vector<Quaternion> orientations;
  std::vector<SharedBody> bodies;
  std::vector<SharedShape> shapes;
  Index material = 0;
  SurfaceLaw law;

  /// A solid of the type about its origin, with a bounding radius of 1.
  PlacedShape unit_solid(ShapeType type) {
    PlacedShape solid{any(type)};
    while (!holds_its_origin(solid)) solid = {any(type)};
    solid.shape.bound = convex_of(view_of(geometry), solid, {}).bound;
    solid.scale = 1 / solid.shape.bound;
    return solid;
  }

  /// Without parts it is a sphere.
  Index add_grain(const std::vector<PlacedShape>& own, double radius, const Pose& pose,
                  float envelope) {
    const auto row = static_cast<Index>(spheres.size());
    kinds.push_back({.first_part = static_cast<Index>(parts.size()),
                     .part_count = static_cast<Index>(own.size())});
    parts.insert(parts.end(), own.begin(), own.end());
    spheres.push_back(
        {.centre = pose.position, .radius = radius, .envelope = envelope, .group = row});
    orientations.push_back(pose.orientation);
    return row;
  }

  Index add_named(const PlacedShape& placed) {
    const auto number = static_cast<Index>(shapes.size());
    bodies.push_back({.centre = placed.pose.position});
    shapes.push_back({placed.shape, placed.pose, number});
    return number;
  }

  /// A grain's parts in the world.
  [[nodiscard]] std::vector<PlacedShape> placed_parts(Index row) const {
    const Sphere& sphere = spheres[row];
    if (!kinds[row].is_shaped()) return {{{.radius = sphere.radius}, {sphere.centre}}};
    std::vector<PlacedShape> placed;
    for (const PlacedShape& unit :
         std::span(parts).subspan(kinds[row].first_part, kinds[row].part_count)) {
      const Pose own{unit.pose.position * sphere.radius, unit.pose.orientation};
      placed.push_back(
          {unit.shape, Pose{sphere.centre, orientations[row]} * own, unit.scale * sphere.radius});
    }
    return placed;
  }

  [[nodiscard]] Colliders colliders() const {
    const Rules rules{.step = step,
                      .periodicity = periodicity,
                      .margin = 1e-3,
                      .material_count = 1,
                      .kinds = host_span(kinds),
                      .materials = {&material, 1},
                      .laws = {&law, 1},
                      .parts = host_span(parts)};
    return {rules,
            host_span(spheres),
            host_span(orientations),
            {host_span(bodies), host_span(shapes), {}, view_of(geometry)}};
  }

  /// All grains whose spheres come within `distance`, and each grain with each named shape.
  [[nodiscard]] std::vector<Candidate> candidates(double distance) const {
    std::vector<Candidate> list;
    const auto count = static_cast<Index>(spheres.size());
    for (Index a = 0; a < count; ++a) {
      for (Index b = a + 1; b < count + shapes.size(); ++b) {
        if (b >= count || length(spheres[a].centre - spheres[b].centre) <
                              spheres[a].radius + spheres[b].radius + distance)
          list.push_back({{a, b}, static_cast<Index>(list.size())});
      }
    }
    return list;
  }

  FoundContacts find(Device& device, NarrowPhase& narrow_phase,
                     const std::vector<Candidate>& list) const {
    Array<Index> firsts;
    Array<ShapeContact> contacts;
    EXPECT_TRUE(
        narrow_phase.find(colliders(), {device, list}, list.size(), no_index, firsts, contacts));
    return {firsts.download(), contacts.download()};
  }

  /// With nothing kept from before.
  [[nodiscard]] FoundContacts find(const std::vector<Candidate>& list,
                                   Backend backend = Backend::cpu, int threads = 1) const {
    Device device(backend, threads);
    NarrowPhase narrow_phase(device);
    return find(device, narrow_phase, list);
  }

  /// From a point to one of the triangles of a named mesh.
  [[nodiscard]] double distance_to_triangle(Index shape, Index triangle, const Vec3d& point) const {
    const SharedShape& wall = shapes[shape];
    std::array<Vec3d, 3> corners;
    for (int k = 0; k < 3; ++k)
      corners[k] = to_world(
          wall.pose,
          geometry.vertices[geometry.triangles.at(wall.shape.first_face + triangle).corners[k]]);
    return length(nearest_on(corners, point) - point);
  }

  static Vec3d nearest_on(const std::array<Vec3d, 3>& corners, const Vec3d& point) {
    const Vec3d area = cross(corners[1] - corners[0], corners[2] - corners[0]);
    Vec3d best = corners[0];
    bool is_over = true;
    for (int k = 0; k < 3; ++k) {
      const Vec3d edge = corners[(k + 1) % 3] - corners[k];
      const Vec3d on_edge =
          corners[k] + edge * std::clamp(dot(point - corners[k], edge) / dot(edge, edge), 0.0, 1.0);
      if (length(on_edge - point) < length(best - point)) best = on_edge;
      is_over = is_over && dot(cross(edge, point - corners[k]), area) >= 0;
    }
    return is_over ? point - area * (dot(point - corners[0], area) / dot(area, area)) : best;
  }
};

/// A cone of 45° between two heights, with its tip at the origin. The middles of its facets are
/// `height` from the axis.
inline TriangleSoup faceted_cone(int facets, double low, double high) {
  return sheet(facets, 1, [&](int i, int j) {
    const double angle = 2 * pi * (i % facets) / facets;
    const double z = j == 0 ? low : high;
    const double radius = z / std::cos(pi / facets);
    return Vec3d{radius * std::cos(angle), radius * std::sin(angle), z};
  });
}

inline TriangleSoup rolling_hills(int cells) {
  return sheet(cells, cells, [&](int i, int j) {
    const double x = 8.0 * i / cells - 4;
    const double y = 8.0 * j / cells - 4;
    return Vec3d{x, y, 0.6 * std::sin(1.5 * x) * std::cos(1.1 * y)};
  });
}

}  // namespace scree
