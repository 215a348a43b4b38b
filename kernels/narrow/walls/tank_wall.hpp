// A solid against a tank: five planes from within, and a small mesh from anywhere else.
#pragma once

#include "kernels/narrow/walls/mesh_wall.hpp"

namespace scree {

/// A face's inward normal. Faces are numbered as in `visit_tank`: the floor, then the sides at -x,
/// +x, -y and +y.
SCREE_INLINE Vec3d tank_inwards(Index face) {
  if (face == 0) return {0, 0, 1};
  const double sign = face % 2 == 1 ? 1 : -1;
  return face < 3 ? Vec3d{sign, 0, 0} : Vec3d{0, sign, 0};
}

SCREE_INLINE double tank_offset(const Vec3d& size, Index face) {
  return face == 0 ? 0 : -(face < 3 ? size.x : size.y) / 2;
}

SCREE_NOINLINE Mesh tank_as_mesh(const Vec3d& size, TankMesh& tank) {
  // The bits of a vertex's number say whether it is high in x, y and z.
  Vec3d* vertices = tank.vertices;
  for (Index i = 0; i < 8; ++i)
    vertices[i] = scale(size, {(i & 1U) - 0.5, (i >> 1U & 1U) - 0.5, (i >> 2U) * 1.0});
  // A side's last two corners are on the rim.
  const std::uint8_t quads[5][4] = {
      {0, 1, 3, 2}, {0, 2, 6, 4}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 3, 7, 6}};
  for (Index i = 0; i < 10; ++i) {
    const Index face = i / 2;
    Triangle& triangle = tank.triangles[i];
    triangle = {};
    for (Index k = 0; k < 3; ++k) triangle.corners[k] = quads[face][(2 * (i % 2) + k) % 4];
    triangle.flat = face;
    triangle.normal = tank_inwards(face);
    triangle.offset = tank_offset(size, face);
    triangle.sharp[0] = face > 0 && i % 2 == 1 ? 1 : 0;
    triangle.sharp[1] = 3;
    triangle.own_edges = 3;
    triangle.own_corners = 7;
  }
  tank.leaf = {{vertices[0], vertices[7]}, {}, 0, 0, 1, 0, 10};
  return {{vertices, 8}, {tank.triangles, 10}, {&tank.leaf, 1}};
}

/// Collides the solid with the tank's five planes. Returns false, and does nothing, unless the
/// solid is inside and below the rim.
SCREE_NOINLINE bool collide_tank_from_within(WallQuery& query, const Vec3d& size) {
  double heights[5];
  bool is_within = query.origin.z + support(query.solid, {0, 0, 1}).z <= size.z;
  for (Index face = 0; face < 5; ++face) {
    heights[face] = dot(tank_inwards(face), query.origin) - tank_offset(size, face);
    is_within = is_within && heights[face] >= 0;
  }
  if (!is_within) return false;
  for (Index face = 0; face < 5; ++face) {
    if (heights[face] <= query.solid.bound * (1 + tie_tolerance) + query.reach)
      collide_plane(query, tank_inwards(face), heights[face], face);
  }
  return true;
}

}  // namespace scree
