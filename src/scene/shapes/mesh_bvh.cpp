#include "src/scene/shapes/mesh_bvh.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace scree {
namespace {

constexpr std::size_t leaf_size = 4;

struct Entry {
  std::array<Vec3d, 3> corners;
  Vec3d middle;  ///< the centre of its box, which both triangles of a thin quad share
  Index triangle = 0;
};

/// The direction in which a triangle is narrowest, within its plane.
Vec3d narrow_way(const std::array<Vec3d, 3>& corners) {
  const std::array edges{corners[1] - corners[0], corners[2] - corners[1], corners[0] - corners[2]};
  const Vec3d longest =
      *std::ranges::max_element(edges, {}, [](const Vec3d& edge) { return dot(edge, edge); });
  const Vec3d way = cross(cross(edges[0], edges[1]), longest);
  return way / length(way);
}

MeshBvhNode node_around(std::span<const Entry> entries, const Vec3d& across) {
  MeshBvhNode node{.across = across, .low = infinity, .high = -infinity};
  for (const Entry& entry : entries) {
    for (const Vec3d& corner : entry.corners) {
      node.box = combine(node.box, {corner, corner});
      node.low = min(node.low, dot(across, corner));
      node.high = max(node.high, dot(across, corner));
    }
  }
  return node;
}

int widest_axis(std::span<const Entry> entries) {
  Box box;
  for (const Entry& entry : entries) box = combine(box, {entry.middle, entry.middle});
  return longest_axis(box);
}

/// Splits at the median. Ties are broken by triangle number and leaves are sorted, so that every
/// standard library builds the same BVH.
void add_nodes(std::span<Entry> entries, Index first, std::vector<MeshBvhNode>& nodes) {
  const int axis = widest_axis(entries);
  const auto before = [axis](const Entry& a, const Entry& b) {
    return a.middle[axis] != b.middle[axis] ? a.middle[axis] < b.middle[axis]
                                            : a.triangle < b.triangle;
  };
  const auto half = static_cast<Index>(entries.size() / 2);
  const bool is_leaf = entries.size() <= leaf_size;
  if (is_leaf) {
    std::sort(entries.begin(), entries.end(), before);
  } else {
    std::nth_element(entries.begin(), entries.begin() + half, entries.end(), before);
  }

  const std::size_t place = nodes.size();
  nodes.push_back(node_around(entries, narrow_way(entries[half].corners)));
  if (is_leaf) {
    nodes[place].first = first;
    nodes[place].count = static_cast<Index>(entries.size());
  } else {
    add_nodes(entries.first(half), first, nodes);
    add_nodes(entries.subspan(half), first + half, nodes);
  }
  nodes[place].next = static_cast<Index>(nodes.size());
}

}  // namespace

std::vector<MeshBvhNode> build_mesh_bvh(std::vector<Triangle>& triangles,
                                        const std::vector<Vec3d>& vertices) {
  std::vector<Entry> entries;
  entries.reserve(triangles.size());
  for (const Triangle& triangle : triangles) {
    const Vec3d& a = vertices[triangle.corners[0]];
    const Vec3d& b = vertices[triangle.corners[1]];
    const Vec3d& c = vertices[triangle.corners[2]];
    const Vec3d middle = (lowest(a, lowest(b, c)) + highest(a, highest(b, c))) / 2.0;
    entries.push_back({{a, b, c}, middle, static_cast<Index>(entries.size())});
  }
  std::vector<MeshBvhNode> nodes;
  if (!entries.empty()) add_nodes(entries, 0, nodes);

  std::vector<Triangle> sorted;
  sorted.reserve(entries.size());
  for (const Entry& entry : entries) sorted.push_back(triangles[entry.triangle]);
  triangles = std::move(sorted);
  return nodes;
}

}  // namespace scree
