// Triangles that show one shape in a picture or a map. Contacts do not use them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "kernels/shapes/shape.hpp"

namespace scree {

struct Surface {
  using Triangle = std::array<std::int64_t, 3>;

  std::vector<Vec3d> points;
  std::vector<Triangle> triangles;

  void add_quadrilateral(std::int64_t a, std::int64_t b, std::int64_t c, std::int64_t d) {
    triangles.push_back({a, b, c});
    triangles.push_back({a, c, d});
  }
};

/// Tessellates a shape in its own axes; a plane gives no triangles. A round solid has `sectors`
/// around its axis, which must be a multiple of 4.
Surface surface_of(const Shape& shape, const HostGeometry& geometry, std::int64_t sectors);

}  // namespace scree
