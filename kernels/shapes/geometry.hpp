// The points, faces and BVHs of all shapes of a scene. A Shape names its part of each list.
#pragma once

#include <vector>

#include "kernels/shapes/hull.hpp"
#include "kernels/shapes/mesh.hpp"
#include "kernels/shapes/revolved.hpp"

namespace scree {

template <template <class> class List>
struct GeometryLists {
  List<ProfilePoint> profiles;
  List<Vec3d> vertices;  ///< of hulls and meshes
  List<HullFace> faces;
  List<Index> corners;  ///< of those faces: positions in `vertices`
  List<Triangle> triangles;
  List<BvhNode> nodes;

  /// The same lists in another form: `change` is called for each.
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

/// What kernels see.
using Geometry = GeometryLists<ListView>;
using HostGeometry = GeometryLists<HostList>;

inline Geometry view_of(const HostGeometry& geometry) {
  return geometry.as<ListView>([](const auto& list) { return host_span(list); });
}

}  // namespace scree
