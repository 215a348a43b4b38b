#include "src/scene/shapes/map_surface.hpp"

#include <algorithm>

namespace scree {
namespace {

/// Halves the longest edges until none is longer than `longest`. Empty if that takes more than
/// `most` triangles.
std::optional<Surface> refined(Surface surface, double longest, std::size_t most) {
  for (std::size_t i = 0; i < surface.triangles.size();) {
    Surface::Triangle corners = surface.triangles[i];
    const auto edge = [&](int k) {
      return length(surface.points[corners[(k + 1) % 3]] - surface.points[corners[k]]);
    };
    const int first = edge(0) >= max(edge(1), edge(2)) ? 0 : (edge(1) >= edge(2) ? 1 : 2);
    if (edge(first) <= longest) {
      ++i;
      continue;
    }
    if (surface.triangles.size() >= most) return std::nullopt;
    std::rotate(corners.begin(), corners.begin() + first, corners.end());
    const auto [a, b, c] = corners;
    const std::int64_t middle = std::ssize(surface.points);
    surface.points.push_back((surface.points[a] + surface.points[b]) / 2.0);
    surface.triangles[i] = {a, middle, c};
    surface.triangles.push_back({middle, b, c});
  }
  return surface;
}

/// Removes degenerate triangles, such as those at the poles of a sphere.
void drop_slivers(Surface& surface) {
  std::erase_if(surface.triangles, [&](const Surface::Triangle& triangle) {
    const auto& [a, b, c] = triangle;
    const double size = length(surface.points[b] - surface.points[a]) +
                        length(surface.points[c] - surface.points[a]);
    return !(length(area_vector(surface, triangle)) > 1e-12 * square(size));
  });
}

}  // namespace

Vec3d area_vector(const Surface& surface, const Surface::Triangle& triangle) {
  const Vec3d& corner = surface.points[triangle[0]];
  return cross(surface.points[triangle[1]] - corner, surface.points[triangle[2]] - corner);
}

Surface map_surface_of(const Scene& scene, const BodyTable& body, const Box& view, double finest,
                       std::size_t most) {
  Surface meshes;
  Surface others;
  for (const BodyShape& part : body.shapes)
    append(part.shape.type == ShapeType::mesh ? meshes : others,
           part_surface(scene, body, part, view));
  drop_slivers(meshes);
  drop_slivers(others);
  std::optional<Surface> fine;
  for (double longest = finest; !fine; longest *= 1.4)
    fine = refined(others, longest, others.triangles.size() + most);
  append(meshes, *fine);
  return meshes;
}

}  // namespace scree
