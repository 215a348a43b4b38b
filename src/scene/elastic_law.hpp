// The constants of the Hertz-Mindlin contact law, from the properties of two materials.
#pragma once

#include "src/scene/scene.hpp"

namespace scree {

/// Sets the law's modulus, shear ratio and damping ratio, unless both materials are rigid. Its
/// restitution must already be set.
SurfaceLaw with_elasticity(SurfaceLaw law, const Material& a, const Material& b);

}  // namespace scree
