// Notices a mesh that was drawn in millimetres.
#pragma once

#include "src/scene/scene.hpp"

namespace scree {

/// The bounding box of a hull or a mesh, in its own axes.
Box bounds_of_vertices(const Shape& shape, const HostGeometry& geometry);

/// Adds a warning for each mesh that dwarfs the grains and the other shapes together.
void hint_at_scales(Scene& scene);

}  // namespace scree
