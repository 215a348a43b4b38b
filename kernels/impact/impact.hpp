// An impact of the last step, for the results. Its bodies have parted, and may have left the rank,
// so it holds all that is needed of them.
#pragma once

#include "kernels/math/vec3.hpp"

namespace scree {

struct Impact {
  struct End {
    BodyId id = 0;     ///< a grain's; or a named body's group
    Vec3d centre;      ///< as the step began
    Vec3f arm;         ///< from there to the contact
    float radius = 0;  ///< 0 for a named body
  };

  End a;
  End b;
  Vec3f normal;   ///< from b towards a
  Vec3f impulse;  ///< on a
};

}  // namespace scree
