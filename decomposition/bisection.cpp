#include "decomposition/bisection.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>
#include <utility>

namespace scree {
namespace {

constexpr int top_shift = 64 - DigitQuery::digit_bits;

/// The search for the coordinate at which the weight along an axis first exceeds `target`.
struct Quantile {
  int axis = 0;
  std::uint64_t target = 0;

  std::uint64_t key = 0;           ///< the digits found so far
  std::uint64_t weight_below = 0;  ///< the weight of the points below those digits
  std::uint64_t weight_at = 0;     ///< the weight of the points that share them

  [[nodiscard]] double coordinate() const { return value_of_sort_key(key); }

  /// The weight on the low side of the best cut here. Points with equal coordinates stay together.
  [[nodiscard]] std::uint64_t low_weight() const {
    const std::uint64_t with_ties = weight_below + weight_at;
    return with_ties - target < target - weight_below ? with_ties : weight_below;
  }

  [[nodiscard]] std::uint64_t miss() const {
    return max(low_weight(), target) - min(low_weight(), target);
  }

  void choose_digit(int shift, std::span<const std::uint64_t> bins) {
    std::uint64_t digit = 0;
    while (digit + 1 < bins.size() && weight_below + bins[digit] <= target) {
      weight_below += bins[digit++];
    }
    key |= digit << shift;
    weight_at = bins[digit];
  }
};

std::span<const std::uint64_t> bins_of(const std::vector<std::uint64_t>& histograms,
                                       std::size_t query) {
  return std::span(histograms).subspan(query * DigitQuery::bins, DigitQuery::bins);
}

/// Finds all the quantiles at once, one digit in each round. They are grouped by node, with
/// `quantiles_a_node` for each.
void find(std::vector<Quantile>& quantiles, Index quantiles_a_node, PointCloud& cloud) {
  std::vector<DigitQuery> queries(quantiles.size());
  for (int shift = top_shift; shift >= 0; shift -= DigitQuery::digit_bits) {
    for (std::size_t i = 0; i < queries.size(); ++i)
      queries[i] = {quantiles[i].axis, quantiles[i].key};
    const std::vector<std::uint64_t> histograms =
        cloud.histograms(queries, quantiles_a_node, shift);
    for (std::size_t i = 0; i < queries.size(); ++i)
      quantiles[i].choose_digit(shift, bins_of(histograms, i));
  }
}

/// The ranks [first, last), and their part of space.
struct Node {
  int first = 0;
  int last = 0;
  std::uint64_t weight = 0;  ///< over all ranks

  [[nodiscard]] int middle() const { return (first + last) / 2; }

  /// The weight that is due to the ranks before the middle.
  [[nodiscard]] std::uint64_t low_share() const {
    const std::uint64_t ranks = last - first;
    const std::uint64_t low_ranks = middle() - first;
    return weight / ranks * low_ranks + weight % ranks * low_ranks / ranks;
  }
};

void weigh(std::vector<Node>& nodes, PointCloud& cloud) {
  const std::vector<std::uint64_t> histograms =
      cloud.histograms(std::vector<DigitQuery>(nodes.size()), 1, top_shift);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const std::span<const std::uint64_t> bins = bins_of(histograms, i);
    nodes[i].weight = std::reduce(bins.begin(), bins.end());
  }
}

/// A way to cut a node.
struct Candidate {
  Quantile division;
  double extent = 0;
};

/// Chooses the axis of a cut. A cut across the longest extent has the smallest halo. But where many
/// points share a coordinate, as in a lattice, another axis may divide the weight much better.
Quantile best_division(const std::array<Candidate, 3>& candidates, std::uint64_t weight) {
  std::uint64_t least_miss = weight;
  for (const Candidate& each : candidates) least_miss = min(least_miss, each.division.miss());
  const auto merit = [&](const Candidate& each) {
    return each.division.miss() <= least_miss + weight / 32 ? each.extent : -1.0;
  };
  const auto is_worse = [&](const Candidate& a, const Candidate& b) { return merit(a) < merit(b); };
  return std::max_element(candidates.begin(), candidates.end(), is_worse)->division;
}

std::vector<Quantile> choose_divisions(const std::vector<Node>& nodes, PointCloud& cloud) {
  std::vector<Quantile> quantiles;
  for (const Node& node : nodes) {
    // An extent leaves out both tails, so that a few stray points do not choose the axis.
    const std::uint64_t tail = node.weight / 16;
    for (int axis = 0; axis < 3; ++axis) {
      for (const std::uint64_t target : {tail, node.low_share(), node.weight - 1 - tail}) {
        quantiles.push_back({axis, target});
      }
    }
  }
  find(quantiles, 9, cloud);

  std::vector<Quantile> divisions;
  auto found = quantiles.begin();
  for (const Node& node : nodes) {
    std::array<Candidate, 3> candidates;
    for (Candidate& candidate : candidates) {
      candidate = {found[1], node.weight == 0 ? 0 : found[2].coordinate() - found[0].coordinate()};
      found += 3;
    }
    divisions.push_back(best_division(candidates, node.weight));
  }
  return divisions;
}

/// Puts each cut halfway between the points on either side, so that a layer of resting grains
/// does not lie on it and change owner with every tremor.
std::vector<Cut> place_cuts(const std::vector<Quantile>& divisions, PointCloud& cloud) {
  std::vector<Quantile> sides;
  for (const Quantile& division : divisions) {
    const std::uint64_t low_weight = division.low_weight();
    sides.push_back({division.axis, low_weight == 0 ? 0 : low_weight - 1});
    sides.push_back({division.axis, low_weight});
  }
  find(sides, 2, cloud);

  std::vector<Cut> cuts(divisions.size());
  for (std::size_t i = 0; i < cuts.size(); ++i) {
    if (divisions[i].weight_at == 0) continue;  // any cut serves a node without weight
    const double below = sides[2 * i].coordinate();
    const double above = sides[2 * i + 1].coordinate();
    const double halfway = std::midpoint(below, above);
    cuts[i] = {divisions[i].axis, halfway > below ? halfway : above};
  }
  return cuts;
}

}  // namespace

Cuts bisect(PointCloud& cloud, int ranks) {
  std::vector<Cut> cuts(ranks - 1);
  std::vector<Node> level;
  // Adds a node to the next level and returns its index there, or `no_index` for a leaf.
  const auto add_node = [&](int first, int last) {
    if (last - first == 1) return no_index;
    level.push_back({first, last});
    return static_cast<Index>(level.size() - 1);
  };
  add_node(0, ranks);
  while (!level.empty()) {
    std::vector<Node> nodes = std::exchange(level, {});
    weigh(nodes, cloud);
    const std::vector<Cut> placed = place_cuts(choose_divisions(nodes, cloud), cloud);
    std::vector<NodeSplit> splits(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const Node& node = nodes[i];
      cuts[node.middle() - 1] = placed[i];
      splits[i] = {placed[i], add_node(node.first, node.middle()),
                   add_node(node.middle(), node.last)};
    }
    cloud.split(splits);
  }
  return Cuts(std::move(cuts));
}

}  // namespace scree
