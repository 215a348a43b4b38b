// Where a straight line passes through the triangles of a mesh.
#pragma once

#include <vector>

#include "kernels/narrow/mesh_search.hpp"

namespace scree {

struct Crossing {
  double where;  ///< in multiples of the line's direction
  const Triangle* triangle;
  bool is_entry;  ///< whether the triangle's corners run counter-clockwise, as the line sees them
};

/// A direction that is along no likely face or edge.
inline constexpr Vec3d askew{0.7213, -0.4391, 0.5357};

/// In order, along the whole line. A line through an edge crosses one of its two triangles.
std::vector<Crossing> crossings_of(const Mesh& mesh, const Vec3d& start, const Vec3d& direction);

/// Whether a point is in the matter of a closed mesh that is wound outwards.
bool encloses(const Mesh& mesh, const Vec3d& point);

}  // namespace scree
