// The faces of a convex hull.
#pragma once

#include "kernels/math/vec3.hpp"

namespace scree {

/// A planar polygon. Coplanar faces are merged into one.
struct HullFace {
  Vec3d normal;            ///< outwards
  double offset = 0;       ///< dot(normal, point) for its points
  Index first_corner = 0;  ///< in `corners`; counter-clockwise, as seen from outside
  Index corner_count = 0;
};

}  // namespace scree
