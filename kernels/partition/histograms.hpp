// The histograms from which the load balancer bisects space.
#pragma once

#include "kernels/bodies/grain.hpp"
#include "kernels/device/atomic.hpp"
#include "kernels/device/span.hpp"
#include "kernels/math/radix_select.hpp"

namespace scree {

/// Makes a weighted point of each grain: 2 + its contacts' weight if it is listed, and otherwise 0.
struct MakeWeightedPoints {
  Span<const Grain> grains;
  Span<const Index> contact_weights;
  Span<WeightedPoint> points;

  SCREE_INLINE void operator()(Index i) const {
    points[i] = {grains[i].anchor, grains[i].generation == no_index ? 0 : 2 + contact_weights[i]};
  }
};

/// Builds the histograms of a radix selection. Each thread takes one of each node's queries, for a
/// run of points. Neighbours mostly share their leading digits, so it adds to a bin only when the
/// bin changes.
struct CountDigits {
  static constexpr Index run = 64;

  Span<const WeightedPoint> points;
  Span<const Index> nodes;  ///< of each point
  Span<const DigitQuery> queries;
  Index queries_a_node;
  int shift;
  Span<std::uint64_t> histograms;

  [[nodiscard]] Index threads() const { return (points.size + run - 1) / run * queries_a_node; }

  SCREE_INLINE void operator()(Index thread) const {
    const Index first = thread / queries_a_node * run;
    const Index end = min(first + run, points.size);
    const Index which = thread % queries_a_node;
    Index bin = 0;
    std::uint64_t weight = 0;
    for (Index i = first; i < end; ++i) {
      if (nodes[i] == no_index) continue;
      const Index query = nodes[i] * queries_a_node + which;
      const std::uint64_t digit = queries[query].digit_of(points[i].position, shift);
      if (digit >= DigitQuery::bins) continue;
      const Index next = query * DigitQuery::bins + static_cast<Index>(digit);
      if (next != bin && weight > 0) {
        atomic_add(histograms[bin], weight);
        weight = 0;
      }
      bin = next;
      weight += points[i].weight;
    }
    if (weight > 0) atomic_add(histograms[bin], weight);
  }
};

/// Moves each point to the child node on its side of the cut.
struct SplitNodes {
  Span<const WeightedPoint> points;
  Span<const NodeSplit> splits;
  Span<Index> nodes;

  SCREE_INLINE void operator()(Index i) const {
    if (nodes[i] == no_index) return;
    const NodeSplit& split = splits[nodes[i]];
    nodes[i] = split.cut.is_above(points[i].position) ? split.low : split.high;
  }
};

}  // namespace scree
