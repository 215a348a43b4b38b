// Turns a triangle soup into an indexed mesh with a BVH, as the kernels need it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "kernels/shapes/shape.hpp"

namespace scree {

using TriangleSoup = std::vector<std::array<Vec3d, 3>>;

struct BuiltMesh {
  Shape shape;  ///< has no faces if every triangle was skipped
  std::uint64_t zero_area = 0;
  std::uint64_t duplicates = 0;  ///< repeated triangles, in either winding
  bool is_closed = false;        ///< every edge has an even number of triangles
};

/// For each corner of the soup (3 × triangle + k), the index of the first corner at the same point.
std::vector<Index> weld(const TriangleSoup& soup);

/// Whether a triangle's area is above the rounding error of doubles.
bool has_area(const std::array<Vec3d, 3>& corners);

/// Welds equal vertices, and skips triangles that have no area or are repeated. The others keep
/// their winding, but not their order. The coordinates must be finite. `moved` is how far they have
/// been shifted from those of their file, which adds to their rounding error. `keeps_repeats` is
/// for overlapping shells, which need their repeated triangles to be closed.
BuiltMesh add_mesh(const TriangleSoup& triangles, HostGeometry& geometry, double moved = 0,
                   bool keeps_repeats = false);

}  // namespace scree
