// Builds the convex hull of a set of points, with Qhull.
#pragma once

#include <optional>
#include <span>

#include "src/scene/scene.hpp"

namespace scree {

/// The shape has its origin inside it, and the pose puts it back where the points were. Faces that
/// lie in one plane, to the rounding of an STL file, become one. Empty if the hull has no volume.
std::optional<BodyShape> add_hull(std::span<const Vec3d> points, HostGeometry& geometry);

}  // namespace scree
