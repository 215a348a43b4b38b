// The triangles over which the loads on a named body are mapped.
#pragma once

#include "src/scene/shapes/surface.hpp"

namespace scree {

/// The surface of a wall map, in the body's axes. A mesh keeps its triangles. Those of other shapes
/// are bisected until they are about `finest` across, or less finely if that would add more than
/// `most` triangles. `view` is as for `part_surface`.
Surface map_surface_of(const Scene& scene, const BodyTable& body, const Box& view, double finest,
                       std::size_t most);

/// The normal of a triangle, with a length of twice its area.
Vec3d area_vector(const Surface& surface, const Surface::Triangle& triangle);

}  // namespace scree
