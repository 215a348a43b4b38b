// The triangles over which the loads on a named body are mapped.
#pragma once

#include "src/scene/shapes/surface.hpp"

namespace scree {

/// In the body's own axes. A mesh keeps its triangles. Those of other shapes are halved until they
/// are about `finest` across, or as near to that as about `most` of them come. `view` is as for
/// `part_surface`.
Surface map_surface_of(const Scene& scene, const BodyTable& body, const Box& view, double finest,
                       std::size_t most);

/// At right angles to a triangle, and twice as long as it is large.
Vec3d area_vector(const Surface& surface, const Surface::Triangle& triangle);

}  // namespace scree
