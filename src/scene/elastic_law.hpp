// The constants of Hertz and Mindlin's law, from those of two materials.
#pragma once

#include "src/scene/scene.hpp"

namespace scree {

/// Fills them in, unless both materials are rigid. The law has its restitution.
SurfaceLaw with_elasticity(SurfaceLaw law, const Material& a, const Material& b);

}  // namespace scree
