// The coarse-grid correction, which carries a load through a deep bed at once. Sweeps pass it on by
// only one grain at a time.
//
// It finds the smooth field p by which to scale the impulses, γ → (1 + p) γ, so that the residual
// does no work on any such change. All ranks assemble that small Galerkin system together, and each
// solves it. See docs/theory/method.md.
#pragma once

#include "kernels/solve/coarse_grid.hpp"
#include "kernels/solve/constraint_set.hpp"
#include "src/step/neighbour_list.hpp"

namespace scree {

class CoarseCorrection {
 public:
  /// The model and the list must outlive it.
  CoarseCorrection(const RankContext& context, const Model& model, NeighbourList& list)
      : context_(context), model_(model), list_(list) {}

  /// Collective. Solves for p, and returns its root mean square, weighted by the loads.
  double find(const SolverInput& input, const CoarseSums& sums);
  /// p at each row.
  [[nodiscard]] Span<const float> changes() const { return changes_.read(); }
  /// The largest p from the last call of `find`.
  [[nodiscard]] float largest_change() const { return largest_change_; }

 private:
  RankContext context_;
  const Model& model_;
  NeighbourList& list_;
  Array<std::uint64_t> sums_;
  Array<float> at_corners_;
  Array<float> changes_;
  float largest_change_ = 0;
};

}  // namespace scree
