#include "src/scene/shapes/mesh_build.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "src/scene/shapes/mesh_bvh.hpp"
#include "src/scene/shapes/mesh_flats.hpp"
#include "src/scene/shapes/mesh_neighbours.hpp"

namespace scree {
namespace {

/// For each triangle, whether an earlier one has the same corners.
std::vector<bool> find_repeats(const std::vector<Index>& vertex_ids) {
  std::vector<std::array<Index, 4>> keys(vertex_ids.size() / 3);
  for (std::size_t t = 0; t < keys.size(); ++t) {
    keys[t] = {vertex_ids[3 * t], vertex_ids[3 * t + 1], vertex_ids[3 * t + 2],
               static_cast<Index>(t)};
    std::sort(keys[t].begin(), keys[t].begin() + 3);
  }
  std::sort(keys.begin(), keys.end());
  std::vector<bool> repeats(keys.size());
  for (std::size_t i = 1; i < keys.size(); ++i)
    repeats[keys[i][3]] = std::equal(keys[i].begin(), keys[i].begin() + 3, keys[i - 1].begin());
  return repeats;
}

/// Triangles without area count here, since they close T-junctions.
bool is_closed(const std::vector<Index>& vertex_ids, const std::vector<bool>& repeats) {
  std::vector<std::uint64_t> edges;
  for (std::size_t t = 0; t < repeats.size(); ++t) {
    for (Index k = 0; k < 3 && !repeats[t]; ++k) {
      const Index from = vertex_ids[3 * t + k];
      const Index to = vertex_ids[3 * t + next_corner(k)];
      if (from != to) edges.push_back(edge_key(from, to));
    }
  }
  std::sort(edges.begin(), edges.end());
  for (std::size_t i = 0; i < edges.size(); i += 2) {
    if (i + 1 == edges.size() || edges[i] != edges[i + 1]) return false;
  }
  return true;
}

/// Makes the first triangle at each sharp edge, and at each end of one, the owner of that feature.
void choose_owners(std::vector<Triangle>& triangles, Index first_vertex, std::size_t vertex_count) {
  std::vector<bool> has_owner(vertex_count);
  std::vector<std::pair<std::uint64_t, std::size_t>> edges;
  for (std::size_t t = 0; t < triangles.size(); ++t) {
    Triangle& triangle = triangles[t];
    for (Index k = 0; k < 3; ++k) {
      if (((triangle.sharp[0] | triangle.sharp[1]) >> k & 1U) == 0) continue;
      edges.emplace_back(edge_key(triangle.corners[k], triangle.corners[next_corner(k)]),
                         3 * t + k);
      for (const Index end : {k, next_corner(k)}) {
        if (!has_owner[triangle.corners[end] - first_vertex]) triangle.own_corners |= 1U << end;
        has_owner[triangle.corners[end] - first_vertex] = true;
      }
    }
  }
  std::sort(edges.begin(), edges.end());
  for (std::size_t i = 0; i < edges.size(); ++i) {
    if (i == 0 || edges[i].first != edges[i - 1].first)
      triangles[edges[i].second / 3].own_edges |= 1U << edges[i].second % 3;
  }
}

/// The rounding error of a mesh's coordinates. Mesh files hold about seven digits. The error is
/// capped relative to the mesh's size: a mesh so far from its origin that seven digits would blur
/// it must have come with more.
double rounding_of(const Box& box, double bound) {
  return min(5e-7 * bound, 2e-5 * length(box.high - box.low));
}

}  // namespace

std::vector<Index> weld(const TriangleSoup& soup) {
  std::vector<std::pair<Vec3d, Index>> corners;
  corners.reserve(3 * soup.size());
  for (const auto& triangle : soup) {
    for (const Vec3d& corner : triangle) corners.emplace_back(corner, corners.size());
  }
  std::sort(corners.begin(), corners.end(), [](const auto& a, const auto& b) {
    return std::tie(a.first.x, a.first.y, a.first.z, a.second) <
           std::tie(b.first.x, b.first.y, b.first.z, b.second);
  });
  std::vector<Index> vertex_ids(corners.size());
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const bool is_repeat = i > 0 && corners[i].first == corners[i - 1].first;
    vertex_ids[corners[i].second] =
        is_repeat ? vertex_ids[corners[i - 1].second] : corners[i].second;
  }
  return vertex_ids;
}

bool has_area(const std::array<Vec3d, 3>& corners) {
  const Vec3d first = corners[1] - corners[0];
  const Vec3d second = corners[2] - corners[0];
  const double size = length(first) + length(second);
  return length(cross(first, second)) >
         4 * std::numeric_limits<double>::epsilon() * size * (size + length(corners[0]));
}

BuiltMesh add_mesh(const TriangleSoup& triangles, HostGeometry& geometry, double moved,
                   bool keeps_repeats) {
  BuiltMesh built;
  Shape& shape = built.shape;
  shape.type = ShapeType::mesh;
  shape.first_point = static_cast<Index>(geometry.vertices.size());
  shape.bound = 0;

  const std::vector<Index> vertex_ids = weld(triangles);
  const std::vector<bool> repeats = find_repeats(vertex_ids);
  std::vector<Index> places(vertex_ids.size(), no_index);
  std::vector<Triangle> kept;
  for (std::size_t t = 0; t < triangles.size(); ++t) {
    if (!has_area(triangles[t])) {
      ++built.zero_area;
    } else if (repeats[t] && !keeps_repeats) {
      ++built.duplicates;
    } else {
      Triangle& triangle = kept.emplace_back();
      for (std::size_t k = 0; k < 3; ++k) {
        Index& place = places[vertex_ids[3 * t + k]];
        if (place == no_index) {
          place = static_cast<Index>(geometry.vertices.size());
          geometry.vertices.push_back(triangles[t][k]);
          shape.bound = max(shape.bound, length(triangles[t][k]));
        }
        triangle.corners[k] = place;
      }
    }
  }
  if (kept.empty()) return built;
  built.is_closed = is_closed(vertex_ids, repeats);

  const std::vector<MeshBvhNode> nodes = build_mesh_bvh(kept, geometry.vertices);
  const Mesh mesh{host_span(geometry.vertices), host_span(kept), host_span(nodes)};
  find_flats(mesh, host_span(kept), rounding_of(nodes[0].box, shape.bound + moved));

  shape.point_count = static_cast<Index>(geometry.vertices.size()) - shape.first_point;
  choose_owners(kept, shape.first_point, shape.point_count);
  shape.first_face = static_cast<Index>(geometry.triangles.size());
  shape.face_count = static_cast<Index>(kept.size());
  shape.first_node = static_cast<Index>(geometry.nodes.size());
  shape.node_count = static_cast<Index>(nodes.size());
  geometry.triangles.insert(geometry.triangles.end(), kept.begin(), kept.end());
  geometry.nodes.insert(geometry.nodes.end(), nodes.begin(), nodes.end());
  return built;
}

}  // namespace scree
