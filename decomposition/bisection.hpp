// Recursive coordinate bisection: chooses cuts that give every rank the same weight of points.
#pragma once

#include <vector>

#include "decomposition/cuts.hpp"
#include "kernels/math/radix_select.hpp"

namespace scree {

/// The weighted points of all ranks, each in a node of the present level of the tree. At first all
/// are in node 0.
class PointCloud {
 public:
  virtual ~PointCloud() = default;

  /// The weight in each bin of each query, for the digit at bit `shift`. The queries are grouped by
  /// node, with `queries_a_node` for each.
  virtual std::vector<std::uint64_t> histograms(const std::vector<DigitQuery>& queries,
                                                Index queries_a_node, int shift) = 0;
  /// Moves each point to its node in the next level.
  virtual void split(const std::vector<NodeSplit>& splits) = 0;
};

/// Returns the cuts for `ranks` ranks. It asks for histograms 17 times for each level of the tree.
Cuts bisect(PointCloud& cloud, int ranks);

}  // namespace scree
