// Carries a load through a deep bed, which sweeps do only one grain at a time.
//
// It finds the smooth field p by which to scale the impulses, γ → (1 + p) γ, so that the residual
// does no work on any such change. All ranks assemble that small system together, and each solves
// it.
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

  /// Collective. Returns the root of the mean of p², weighted by the loads.
  double find(const SolverInput& input, const CoarseSums& sums);
  /// p at each row.
  [[nodiscard]] Span<const float> changes() const { return changes_.read(); }
  /// The largest p of the last that it found.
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
