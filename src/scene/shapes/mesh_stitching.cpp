#include "src/scene/shapes/mesh_stitching.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "src/scene/shapes/mesh_crossings.hpp"

namespace scree {
namespace {

class Stitcher {
 public:
  explicit Stitcher(const TriangleSoup& triangles) {
    const std::vector<Index> vertex_ids = weld(triangles);
    Box box;
    for (Index t = 0; t < triangles.size(); ++t) {
      all_.push_back({vertex_ids[3 * std::size_t{t}], vertex_ids[3 * std::size_t{t} + 1],
                      vertex_ids[3 * std::size_t{t} + 2]});
      for (const Vec3d& corner : triangles[t]) {
        mesh.vertices.push_back(corner);
        box = combine(box, {corner, corner});
      }
    }
    mesh.tolerance = 1e-4 * length(box.high - box.low) + 2e-7 * length(box.low);
    if (closes_as_wound() || closes(true)) return;
    weld_loose_vertices();
    if (closes_as_wound() || closes(true)) return;
    split_loose_edges();
    if (!closes_as_wound() && !closes(true) && !closes(false)) closes(true);
  }

  StitchedMesh mesh;

 private:
  static Facet sorted(Facet facet) {
    std::ranges::sort(facet);
    return facet;
  }
  /// 1 if it is wound as its `sorted` corners are, -1 if against them, and 0 if it has collapsed.
  static int sense_of(const Facet& facet) {
    return way_of(facet, 0) + way_of(facet, 1) + way_of(facet, 2);
  }

  /// Tries to close the mesh with the file's winding, which works if each edge is traversed equally
  /// often in both directions. If so, it selects the facets. Two coincident facets of opposite
  /// winding lie between shells, and cancel; two of the same winding belong to overlapping shells,
  /// and stay.
  bool closes_as_wound() {
    std::map<Facet, int> net;
    std::map<Edge, int> flows;
    for (const Facet& facet : all_) {
      net[sorted(facet)] += sense_of(facet);
      for (Index k = 0; k < 3; ++k) flows[edge_of(facet, k)] += way_of(facet, k);
    }
    // If no facet occurs exactly once, the whole surface is duplicated.
    mesh.is_wound =
        std::ranges::all_of(flows, [](const auto& each) { return each.second == 0; }) &&
        std::ranges::any_of(net, [](const auto& each) { return std::abs(each.second) == 1; });
    if (!mesh.is_wound) return false;
    mesh.loose_edges.clear();
    mesh.facets.clear();
    for (const Facet& facet : all_) {
      int& left = net[sorted(facet)];
      if (left * sense_of(facet) <= 0) continue;
      left -= sense_of(facet);
      mesh.facets.push_back(facet);
    }
    return true;
  }

  /// Selects the facets regardless of winding, finds their loose edges, and returns whether there
  /// are none. A repeated facet is either an exporter's mistake (kept once, if `keeps_repeated`) or
  /// lies between two shells (dropped).
  bool closes(bool keeps_repeated) {
    std::map<Facet, Index> counts;
    for (const Facet& facet : all_) ++counts[sorted(facet)];
    mesh.facets.clear();
    std::vector<Edge> edges;
    for (const Facet& facet : all_) {
      const Facet key = sorted(facet);
      const Index count = std::exchange(counts[key], 0);
      if (key[0] == key[1] || key[1] == key[2] || count == 0 || (count > 1 && !keeps_repeated))
        continue;
      mesh.facets.push_back(facet);
      for (Index k = 0; k < 3; ++k) edges.push_back(edge_of(facet, k));
    }
    std::ranges::sort(edges);
    std::vector<Edge>& loose = mesh.loose_edges;
    loose.clear();
    for (const Edge& edge : edges) {
      if (!loose.empty() && loose.back() == edge) {
        loose.pop_back();
      } else {
        loose.push_back(edge);
      }
    }
    return loose.empty() && !mesh.facets.empty();
  }

  [[nodiscard]] double height_of(Index vertex) const { return dot(mesh.vertices[vertex], askew); }

  void list_loose_vertices() {
    loose_.clear();
    for (const Edge& edge : mesh.loose_edges) {
      for (const Index vertex : edge) loose_.emplace_back(height_of(vertex), vertex);
    }
    std::ranges::sort(loose_);
    loose_.erase(std::unique(loose_.begin(), loose_.end()), loose_.end());
  }

  /// The loose vertices within the tolerance of a segment.
  [[nodiscard]] std::vector<Index> loose_near(Index from, Index to) const {
    const double low = min(height_of(from), height_of(to)) - 2 * mesh.tolerance;
    const double high = max(height_of(from), height_of(to)) + 2 * mesh.tolerance;
    std::vector<Index> near;
    for (auto each = std::ranges::lower_bound(loose_, std::pair{low, Index{0}});
         each != loose_.end() && each->first <= high; ++each) {
      const Vec3d& point = mesh.vertices[each->second];
      if (length(nearest_between(mesh.vertices[from] - point, mesh.vertices[to] - point)) <=
          mesh.tolerance)
        near.push_back(each->second);
    }
    return near;
  }

  void weld_loose_vertices() {
    list_loose_vertices();
    std::vector<Index> vertex_ids(mesh.vertices.size());
    std::iota(vertex_ids.begin(), vertex_ids.end(), Index{0});
    for (const auto& [height, vertex] : loose_) {
      if (vertex_ids[vertex] != vertex) continue;
      for (const Index other : loose_near(vertex, vertex)) {
        if (vertex_ids[other] == other) vertex_ids[other] = vertex;
      }
    }
    for (Facet& facet : all_)
      facet = {vertex_ids[facet[0]], vertex_ids[facet[1]], vertex_ids[facet[2]]};
  }

  void split_loose_edges() {
    list_loose_vertices();
    std::map<Edge, std::vector<Index>> chains;
    for (const Edge& edge : mesh.loose_edges) {
      std::vector<Index> chain = loose_near(edge[0], edge[1]);
      std::erase_if(chain, [&](Index vertex) { return vertex == edge[0] || vertex == edge[1]; });
      if (chain.empty()) continue;
      const Vec3d along = mesh.vertices[edge[1]] - mesh.vertices[edge[0]];
      std::ranges::stable_sort(chain, {}, [&](Index i) { return dot(mesh.vertices[i], along); });
      chain.insert(chain.begin(), edge[0]);
      chain.push_back(edge[1]);
      chains.emplace(edge, std::move(chain));
    }
    // Each round splits one edge of each facet, into a fan of triangles.
    for (int round = 0; round < 3; ++round) {
      for (const Facet& facet : std::exchange(all_, {})) {
        Index k = 0;
        while (k < 3 && !chains.contains(edge_of(facet, k))) ++k;
        if (k == 3) {
          all_.push_back(facet);
          continue;
        }
        std::vector<Index> chain = chains[edge_of(facet, k)];
        if (chain.front() != facet[k]) std::ranges::reverse(chain);
        for (std::size_t i = 1; i < chain.size(); ++i)
          all_.push_back({chain[i - 1], chain[i], facet[(k + 2) % 3]});
      }
    }
  }

  std::vector<Facet> all_;                       ///< includes repeated and collapsed facets
  std::vector<std::pair<double, Index>> loose_;  ///< loose vertices, sorted along `askew`
};

}  // namespace

StitchedMesh stitch(const TriangleSoup& triangles) { return Stitcher(triangles).mesh; }

}  // namespace scree
