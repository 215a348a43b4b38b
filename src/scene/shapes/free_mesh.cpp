#include "src/scene/shapes/free_mesh.hpp"

#include <algorithm>
#include <map>

#include "src/scene/shapes/mesh_crossings.hpp"
#include "src/scene/shapes/polygon_area.hpp"

namespace scree {
namespace {

/// The thickness of a closed mesh: the 10th percentile, by area, of the distance along the inward
/// normal to the far side. It is 0 if the mesh encloses nothing.
double thickness_of(const TriangleSoup& triangles, const Mesh& mesh, double bound) {
  constexpr double samples = 512;
  double total = 0;
  for (const auto& corners : triangles) total += length(area_vector(corners));
  std::vector<double> depths;
  double passed = total / samples / 2;
  for (const auto& corners : triangles) {
    const Vec3d area = area_vector(corners);
    passed += length(area);
    const auto count = static_cast<std::size_t>(passed / total * samples);
    if (count <= depths.size()) continue;
    const std::vector<Crossing> crossings =
        crossings_of(mesh, (corners[0] + corners[1] + corners[2]) / 3.0, -area / length(area));
    const auto exit = std::ranges::find_if(crossings, [&](const Crossing& crossing) {
      return !crossing.is_entry && crossing.where > 1e-6 * bound;
    });
    depths.resize(count, exit == crossings.end() ? 0 : exit->where);
  }
  std::erase(depths, 0.0);
  std::ranges::sort(depths);
  return depths.empty() ? 0 : depths[depths.size() / 10];
}

Shape add_revolved_facets(const Shape& wall, HostGeometry& geometry) {
  constexpr Index sectors = 256;
  const auto corner = [&](Index point, Index sector) {
    const ProfilePoint& at = geometry.profiles[wall.first_point + point];
    const SineCosine turn = sine_cosine(2 * pi * (sector % sectors) / sectors);
    return Vec3d{at.r * turn.cosine, at.r * turn.sine, at.z};
  };
  TriangleSoup triangles;
  for (Index i = 0; i + 1 < wall.point_count; ++i) {
    for (Index k = 0; k < sectors; ++k) {
      triangles.push_back({corner(i, k), corner(i, k + 1), corner(i + 1, k + 1)});
      triangles.push_back({corner(i, k), corner(i + 1, k + 1), corner(i + 1, k)});
    }
  }
  return add_mesh(triangles, geometry).shape;
}

bool has_free_mesh(const std::vector<BodyShape>& parts) {
  return std::ranges::any_of(parts, [](const BodyShape& part) { return part.shape.is_free; });
}

}  // namespace

BodyShape add_free_mesh(TriangleSoup triangles, bool is_closed, HostGeometry& geometry) {
  std::erase_if(triangles, [](const auto& corners) { return !has_area(corners); });
  Box box;
  for (const auto& corners : triangles) {
    for (const Vec3d& corner : corners) box = combine(box, {corner, corner});
  }
  const Vec3d middle = (box.low + box.high) / 2.0;
  for (auto& corners : triangles) {
    for (Vec3d& corner : corners) corner = corner - middle;
  }
  Shape shape = add_mesh(triangles, geometry, length(middle), is_closed).shape;
  shape.is_free = true;
  shape.size = box.high - box.low;
  if (is_closed) {
    shape.thickness =
        static_cast<float>(thickness_of(triangles, mesh_of(view_of(geometry), shape), shape.bound));
  }
  return {shape, {middle}};
}

void add_facets_to_revolved_walls(Scene& scene) {
  const auto in_grains = [](const GrainsTable& table) {
    return table.shape && has_free_mesh(table.shape->parts);
  };
  if (std::ranges::none_of(scene.grains, in_grains) &&
      std::ranges::none_of(scene.bodies, has_free_mesh, &BodyTable::shapes))
    return;
  std::map<Index, Shape> by_profile;
  for (BodyTable& body : scene.bodies) {
    for (BodyShape& part : body.shapes) {
      Shape& wall = part.shape;
      if (wall.type != ShapeType::revolved) continue;
      const auto [entry, is_new] = by_profile.try_emplace(wall.first_point);
      if (is_new) entry->second = add_revolved_facets(wall, scene.geometry);
      wall.first_face = entry->second.first_face;
      wall.face_count = entry->second.face_count;
      wall.first_node = entry->second.first_node;
      wall.node_count = entry->second.node_count;
    }
  }
}

}  // namespace scree
