// Fits a clump of spheres to a closed mesh.
#pragma once

#include <string>

#include "src/scene/scene.hpp"
#include "src/scene/shapes/mesh_build.hpp"

namespace scree {

/// No sphere sticks out of the mesh by more than `error`, and no point of the mesh's surface is
/// further than that from the clump. Throws an InputError with `place` if the mesh is open, or
/// would need more spheres than a clump may have.
std::vector<BodyShape> fit_sphere_clump(const TriangleSoup& triangles, double error,
                                        const std::string& place);

}  // namespace scree
