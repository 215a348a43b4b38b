// Repairs a triangle soup into a watertight surface, as far as that is possible.
#pragma once

#include "src/scene/shapes/mesh_build.hpp"

namespace scree {

using Facet = std::array<Index, 3>;
using Edge = std::array<Index, 2>;  ///< the lower vertex first

struct StitchedMesh {
  std::vector<Vec3d> vertices;
  std::vector<Facet> facets;
  double tolerance = 0;   ///< cracks up to this wide have been closed
  bool is_wound = false;  ///< whether the file's winding is consistent within each shell
  /// The edges with an odd number of facets, which are the rims of holes.
  std::vector<Edge> loose_edges;
};

/// Welds vertices, splits edges at T-junctions, and removes the faces that two shells share.
StitchedMesh stitch(const TriangleSoup& triangles);

inline Edge edge_of(const Facet& facet, Index k) {
  return {min(facet[k], facet[(k + 1) % 3]), max(facet[k], facet[(k + 1) % 3])};
}

/// 1 if the facet runs along its edge k from the lower vertex, or -1; 0 if the edge has collapsed.
inline int way_of(const Facet& facet, Index k) {
  const Index next = facet[(k + 1) % 3];
  return facet[k] == next ? 0 : (facet[k] < next ? 1 : -1);
}

}  // namespace scree
