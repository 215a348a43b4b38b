// The points, faces and BVHs of all shapes of a scene. A Shape holds its range in each list.
#pragma once

#include <vector>

#include "kernels/shapes/hull.hpp"
#include "kernels/shapes/mesh.hpp"
#include "kernels/shapes/revolved.hpp"

namespace scree {

/// The lists, in any container type `List`.
template <template <class> class List>
struct GeometryLists {
  List<ProfilePoint> profiles;
  List<Vec3d> vertices;  ///< of hulls and meshes
  List<HullFace> faces;
  List<Index> corners;  ///< the corners of those faces, as indices into `vertices`
  List<Triangle> triangles;
  List<MeshBvhNode> nodes;

  /// Converts the lists to another container type, by calling `change` on each.
  template <template <class> class Other, class Change>
  [[nodiscard]] GeometryLists<Other> as(const Change& change) const {
    return {change(profiles), change(vertices),  change(faces),
            change(corners),  change(triangles), change(nodes)};
  }
};

template <class T>
using ListView = Span<const T>;
template <class T>
using HostList = std::vector<T>;

/// The views of the lists that kernels read.
using Geometry = GeometryLists<ListView>;
using HostGeometry = GeometryLists<HostList>;

inline Geometry view_of(const HostGeometry& geometry) {
  return geometry.as<ListView>([](const auto& list) { return host_span(list); });
}

}  // namespace scree
