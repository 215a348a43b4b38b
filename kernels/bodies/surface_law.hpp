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
  // Of Hertz and Mindlin's law: see kernels/solve/hertz.hpp.
  double modulus = 0;        ///< Pa: E*, or 0 if both surfaces are rigid
  double shear_ratio = 0;    ///< 4 G* / E*
  double damping_ratio = 0;  ///< ζ, which gives the restitution

  [[nodiscard]] SCREE_INLINE bool resists_turning() const {
    return rolling_friction > 0 || spinning_friction > 0;
  }
};

}  // namespace scree
