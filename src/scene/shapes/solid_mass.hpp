// The mass, centre of mass and inertia of solids and closed free meshes, from their geometry.
#pragma once

#include <span>

#include "src/scene/scene.hpp"

namespace scree {

/// Exact, unless parts overlap. Their common volume then counts once, to about one part in 10⁴.
MassProperties mass_of(std::span<const BodyShape> solids, const HostGeometry& geometry,
                       double density);

/// Makes a grain shape of the solids, centred on their centre of mass.
GrainShape grain_shape_of(std::vector<BodyShape> solids, const HostGeometry& geometry);

}  // namespace scree
