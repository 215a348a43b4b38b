// Finds the inside of a closed mesh, whatever the winding in its file.
#pragma once

#include <optional>

#include "src/scene/shapes/mesh_stitching.hpp"

namespace scree {

struct WoundMesh {
  Soup triangles;  ///< counter-clockwise, as seen from where there is no matter
  /// A point at which no winding fits, since the surface passes through itself.
  std::optional<Vec3d> tangle;
  /// A point of a cavity that the file winds like the shell around it, and so may mean as matter.
  std::optional<Vec3d> doubtful_cavity;
};

/// The mesh has no loose edges. A shell that lies wholly within another is a cavity.
WoundMesh wind_outwards(const StitchedMesh& mesh);

}  // namespace scree
