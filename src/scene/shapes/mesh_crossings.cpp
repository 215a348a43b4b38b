#include "src/scene/shapes/mesh_crossings.hpp"

#include <algorithm>

#include "kernels/narrow/walls/mesh_queries.hpp"

namespace scree {

std::vector<Crossing> crossings_of(const Mesh& mesh, const Vec3d& start, const Vec3d& direction) {
  // Separating-axis test of the line against a box, on the axes direction × x, y and z.
  const Vec3d lean = magnitudes(direction);
  const auto may_cross = [&](const MeshBvhNode& node) {
    const Vec3d half = (node.box.high - node.box.low) * 0.5;
    const Vec3d offset = (node.box.low + node.box.high) * 0.5 - start;
    const Vec3d beyond = magnitudes(cross(direction, offset)) -
                         Vec3d{half.y * lean.z + half.z * lean.y, half.z * lean.x + half.x * lean.z,
                               half.x * lean.y + half.y * lean.x};
    return max(beyond.x, max(beyond.y, beyond.z)) <=
           tie_tolerance * dot(lean, magnitudes(offset) + half);
  };
  std::vector<Crossing> crossings;
  visit_triangles(mesh, may_cross, [&](const Triangle& triangle) {
    const auto corner = [&](Index k) { return mesh.vertices[triangle.corners[k]] - start; };
    Index rights = 0;
    for (Index k = 0; k < 3; ++k) {
      const double turn = dot(direction, cross(corner(k), corner(next_corner(k))));
      if (turn < 0 || (turn == 0 && triangle.corners[k] < triangle.corners[next_corner(k)]))
        ++rights;
    }
    if (rights % 3 != 0) return;
    const Vec3d area = cross(corner(1) - corner(0), corner(2) - corner(0));
    const double where = dot(area, corner(0)) / dot(area, direction);
    if (std::isfinite(where)) crossings.push_back({where, &triangle, rights == 3});
  });
  std::ranges::stable_sort(crossings, {}, &Crossing::where);
  return crossings;
}

bool encloses(const Mesh& mesh, const Vec3d& point) {
  int winding = 0;
  for (const Crossing& crossing : crossings_of(mesh, point, askew)) {
    if (crossing.where < 0) winding += crossing.is_entry ? 1 : -1;
  }
  return winding > 0;
}

}  // namespace scree
