// The loads on the surface of a named body, as results show them.
#pragma once

#include "src/scene/shapes/shape_surface.hpp"

namespace scree {

struct TriangleLoads {
  double area = 0;  ///< m²
  // These three are means over time.
  Vec3d force;          ///< N, in the world's axes
  double pressure = 0;  ///< Pa
  double shear = 0;     ///< Pa
  // These two are totals since the start.
  double impact_energy = 0;  ///< J/m²
  double wear = 0;           ///< m
};

struct WallMap {
  Index body = 0;
  const Surface* surface = nullptr;  ///< in the body's own axes
  std::vector<TriangleLoads> loads;
};

}  // namespace scree
