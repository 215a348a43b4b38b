// Builds the mesh of a grain or a free body, and the triangles of the revolved walls that it may
// hit.
#pragma once

#include "src/scene/scene.hpp"
#include "src/scene/shapes/mesh_build.hpp"

namespace scree {

/// If `is_closed`, the triangles must be wound outwards. The mesh is centred, and the returned pose
/// puts it back in place. It has no faces if no triangle has an area.
BodyShape add_free_mesh(TriangleSoup triangles, bool is_closed, HostGeometry& geometry);

/// Tessellates each revolved wall, for contact with free meshes. Does nothing in a scene without
/// one.
void add_facets_to_revolved_walls(Scene& scene);

}  // namespace scree
