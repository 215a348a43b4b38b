// Turns loose triangles into a mesh that kernels can search.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "kernels/shapes/shape.hpp"

namespace scree {

using Soup = std::vector<std::array<Vec3d, 3>>;

struct BuiltMesh {
  Shape shape;  ///< without faces if every triangle was skipped
  std::uint64_t zero_area = 0;
  std::uint64_t duplicates = 0;  ///< in either winding
  bool is_closed = false;        ///< every edge has an even number of triangles
};

/// For each corner of the soup, the number of the first corner that equals it.
std::vector<Index> weld(const Soup& soup);

/// Whether it is wider than the rounding of doubles.
bool has_area(const std::array<Vec3d, 3>& corners);

/// Welds equal vertices and skips triangles that add nothing. The others keep their winding, but
/// not their order. The coordinates must be finite. If they have been `moved` from those of a
/// file, they have the rounding errors of that distance. Shells that overlap need their
/// repeated triangles, to be closed.
BuiltMesh add_mesh(const Soup& triangles, HostGeometry& geometry, double moved = 0,
                   bool keeps_repeats = false);

}  // namespace scree
