// What holds between two surfaces.
#pragma once

#include "kernels/math/scalar.hpp"

namespace scree {

struct SurfaceLaw {
  double friction = 0;
  double restitution = 0;
  double rolling_friction = 0;  ///< × the reduced radius: the most torque for each unit of load
  double spinning_friction = 0;
  double cohesion_force = 0;  ///< N

  [[nodiscard]] SCREE_INLINE bool resists_turning() const {
    return rolling_friction > 0 || spinning_friction > 0;
  }
};

}  // namespace scree
