// The mass, centre of mass and inertia of solids and closed free meshes, from their geometry.
#pragma once

#include <span>

#include "src/scene/scene.hpp"

namespace scree {

/// Exact, unless parts overlap: what they share counts once, to about one part in 10⁴.
MassProperties mass_of(std::span<const BodyShape> solids, const HostGeometry& geometry,
                       double density);

/// The same solids as a grain.
GrainShape grain_shape_of(std::vector<BodyShape> solids, const HostGeometry& geometry);

}  // namespace scree
