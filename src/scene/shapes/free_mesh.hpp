// Builds the mesh of a grain or a free body, and the facets with which it meets revolved walls.
#pragma once

#include "src/scene/scene.hpp"
#include "src/scene/shapes/mesh_build.hpp"

namespace scree {

/// If `is_closed`, the triangles are wound outwards. The shape's pose keeps them in their place. It
/// has no faces if none has an area.
BodyShape add_free_mesh(Soup triangles, bool is_closed, HostGeometry& geometry);

/// Does nothing in a scene without a free mesh.
void add_facets_to_revolved_walls(Scene& scene);

}  // namespace scree
