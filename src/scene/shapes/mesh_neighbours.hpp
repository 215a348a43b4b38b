// Which triangles of a mesh meet at each edge.
#pragma once

#include <span>
#include <vector>

#include "kernels/narrow/mesh_search.hpp"

namespace scree {

class Neighbours {
 public:
  /// The triangles' planes must be set. The neighbours of an edge that no other triangle shares are
  /// those that pass within `rounding` of its midpoint, which joins T-junctions and unwelded seams.
  Neighbours(const Mesh& mesh, double rounding);

  [[nodiscard]] std::span<const Index> at(Index triangle, Index edge) const {
    const Run& run = runs_[3 * std::size_t{triangle} + edge];
    return std::span(triangles_).subspan(run.first, run.count);
  }
  /// Whether the neighbours share the whole edge. If so, `at` lists the triangle itself too.
  [[nodiscard]] bool is_shared(Index triangle, Index edge) const {
    return runs_[3 * std::size_t{triangle} + edge].is_shared;
  }

 private:
  struct Run {
    std::size_t first = 0;
    Index count = 0;
    bool is_shared = false;
  };
  std::vector<Run> runs_;
  std::vector<Index> triangles_;
};

/// A key for the edge between two vertices, the same in both directions.
inline std::uint64_t edge_key(Index a, Index b) {
  return std::uint64_t{min(a, b)} << 32U | max(a, b);
}

}  // namespace scree
