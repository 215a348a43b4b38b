// Sends each item of a distributed list to the rank where it belongs.
#pragma once

#include <numeric>
#include <vector>

#include "comm/communicator.hpp"

namespace scree {

/// Collective. Replaces `items` by those of all ranks for which `rank_of(item)` is this one. At
/// most two copies of a rank's items exist at a time.
template <class T, class RankOf>
void redistribute(std::vector<T>& items, const Communicator& ranks, const RankOf& rank_of) {
  if (ranks.size() == 1) return;

  std::vector<std::uint64_t> counts(ranks.size());
  for (const T& item : items) ++counts[rank_of(item)];
  std::vector<std::uint64_t> next(counts.size());
  std::exclusive_scan(counts.begin(), counts.end(), next.begin(), std::uint64_t{0});

  std::vector<T> by_rank(items.size());
  for (const T& item : items) by_rank[next[rank_of(item)]++] = item;
  items = std::vector<T>();
  items = ranks.all_to_all(by_rank, counts);
}

}  // namespace scree
