// Groups a mesh's adjoining coplanar triangles into "flats", and classifies the edges between them
// as rims (open), ridges (convex) or hollows (concave).
#pragma once

#include "kernels/narrow/mesh_search.hpp"

namespace scree {

/// Sets the flat, the plane, the wings and the sharp edges of each of `triangles`, which are the
/// triangles of `mesh`. Corners within `rounding` of a plane count as lying in it.
void find_flats(const Mesh& mesh, Span<Triangle> triangles, double rounding);

}  // namespace scree
