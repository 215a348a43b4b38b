// Reads triangles from an STL or OBJ file, whichever it proves to be.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "src/scene/shapes/mesh_build.hpp"

namespace scree {

struct TriangleFile {
  TriangleSoup triangles;       ///< as written: some may have no area, or be there twice
  std::vector<Vec3d> vertices;  ///< those of an OBJ file, used or not
};

/// Every coordinate is finite, and there is a triangle or a vertex. Throws InputError: with `place`
/// if the file cannot be opened, else with the place in the file.
TriangleFile read_triangle_file(const std::filesystem::path& path, const std::string& place);

inline void rescale(TriangleSoup& triangles, double factor) {
  for (auto& corners : triangles) {
    for (Vec3d& corner : corners) corner = corner * factor;
  }
}

inline void stretch(std::span<Vec3d> points, const Vec3d& factors) {
  for (Vec3d& point : points)
    point = {point.x * factors.x, point.y * factors.y, point.z * factors.z};
}

/// Scales along each axis. A mirroring also reverses the winding, so that triangles still face
/// outward.
inline void stretch(TriangleSoup& triangles, const Vec3d& factors) {
  for (auto& corners : triangles) {
    stretch(corners, factors);
    if (factors.x * factors.y * factors.z < 0) std::swap(corners[1], corners[2]);
  }
}

}  // namespace scree
