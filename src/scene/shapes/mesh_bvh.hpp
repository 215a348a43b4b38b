// Builds the bounding volume hierarchy (BVH) of a mesh's triangles.
#pragma once

#include <vector>

#include "kernels/shapes/mesh.hpp"

namespace scree {

/// Also sorts the triangles into the order of the leaves, which depends only on their old order.
std::vector<MeshBvhNode> build_mesh_bvh(std::vector<Triangle>& triangles,
                                        const std::vector<Vec3d>& vertices);

}  // namespace scree
