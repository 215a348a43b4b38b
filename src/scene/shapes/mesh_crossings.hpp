// Where a straight line passes through the triangles of a mesh.
#pragma once

#include <vector>

#include "kernels/narrow/mesh_search.hpp"

namespace scree {

struct Crossing {
  double where;  ///< in multiples of the line's direction
  const Triangle* triangle;
  bool is_entry;  ///< whether the triangle is counter-clockwise, seen along the line
};

/// A ray direction that is unlikely to be parallel to any face or edge.
inline constexpr Vec3d askew{0.7213, -0.4391, 0.5357};

/// All crossings of the infinite line, sorted along it. A line through an edge crosses only one of
/// its two triangles.
std::vector<Crossing> crossings_of(const Mesh& mesh, const Vec3d& start, const Vec3d& direction);

/// Whether a point is inside a closed mesh that is wound outwards, by its winding number.
bool encloses(const Mesh& mesh, const Vec3d& point);

}  // namespace scree
