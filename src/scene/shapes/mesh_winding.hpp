// Finds the inside of a closed mesh, whatever the winding in its file.
#pragma once

#include <optional>

#include "src/scene/shapes/mesh_stitching.hpp"

namespace scree {

struct OrientedMesh {
  TriangleSoup triangles;  ///< counter-clockwise, as seen from outside the solid
  /// A point where the surface passes through itself, so that no winding is consistent.
  std::optional<Vec3d> self_intersection;
  /// A point on an inner shell that the file winds like the shell around it. It is taken as a
  /// cavity, but may be meant as solid.
  std::optional<Vec3d> doubtful_cavity;
};

/// The mesh must have no loose edges. A shell that lies wholly within another is a cavity.
OrientedMesh wind_outwards(const StitchedMesh& mesh);

}  // namespace scree
