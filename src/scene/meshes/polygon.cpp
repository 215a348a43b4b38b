// Triangulates a polygon by ear clipping. A triangle fan would be wrong for a concave one.
#include <algorithm>

#include "src/scene/meshes/formats.hpp"
#include "src/scene/shapes/polygon_area.hpp"

namespace scree::meshes {
namespace {

using Corners = TriangleSoup::value_type;

/// Positive for a left turn about `normal`.
double turn(const Vec3d& a, const Vec3d& b, const Vec3d& c, const Vec3d& normal) {
  return dot(cross(b - a, c - a), normal);
}

bool is_ear(const Corners& ear, const std::vector<Vec3d>& corners, const Vec3d& normal) {
  const auto lies_in_it = [&](const Vec3d& point) {
    return std::ranges::count(ear, point) == 0 && turn(ear[0], ear[1], point, normal) >= 0 &&
           turn(ear[1], ear[2], point, normal) >= 0 && turn(ear[2], ear[0], point, normal) >= 0;
  };
  const double area = turn(ear[0], ear[1], ear[2], normal);
  return area == 0 || (area > 0 && std::ranges::none_of(corners, lies_in_it));
}

}  // namespace

bool add_polygon(std::vector<Vec3d> corners, TriangleSoup& triangles) {
  const Vec3d normal = area_vector(corners);
  std::size_t tip = 1;
  for (std::size_t misses = 0; corners.size() > 3;) {
    const std::size_t count = corners.size();
    tip %= count;
    const Corners ear{corners[(tip + count - 1) % count], corners[tip], corners[(tip + 1) % count]};
    if (is_ear(ear, corners, normal)) {
      triangles.push_back(ear);
      corners.erase(corners.begin() + static_cast<std::ptrdiff_t>(tip));
      misses = 0;
    } else if (++misses == count) {
      return false;
    }
    // Move on to the next corner, so that the triangles do not form a fan of slivers.
    ++tip;
  }
  triangles.push_back({corners[0], corners[1], corners[2]});
  // Rounding may invert a last sliver, so allow a slightly negative area.
  return turn(corners[0], corners[1], corners[2], normal) >= -1e-6 * dot(normal, normal);
}

}  // namespace scree::meshes
