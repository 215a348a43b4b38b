// Streams items that are spread over the ranks in the order of a key, without gathering them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "comm/communicator.hpp"

namespace scree {

/// The keys of one rank's items, ascending, each with its item's position.
class SortedKeys {
 public:
  template <class KeyAt>
  SortedKeys(std::size_t count, KeyAt key_at) {
    entries_.reserve(count);
    for (std::size_t i = 0; i < count; ++i) entries_.push_back({key_at(i), i});
    std::sort(entries_.begin(), entries_.end(),
              [](const Entry& a, const Entry& b) { return a.key < b.key; });
  }

  [[nodiscard]] std::size_t position(std::size_t nth) const { return entries_[nth].position; }

  [[nodiscard]] std::size_t count_up_to(std::uint64_t key) const {
    return std::partition_point(entries_.begin(), entries_.end(),
                                [key](const Entry& entry) { return entry.key <= key; }) -
           entries_.begin();
  }

  /// Collective. For each count, the lowest key up to which all ranks together hold that many.
  /// The keys are found by bisection, side by side, so that a halving costs one sum.
  [[nodiscard]] std::vector<std::uint64_t> quantiles(const std::vector<std::uint64_t>& counts,
                                                     const Communicator& ranks) const {
    std::vector<std::uint64_t> low(counts.size(), 0);
    std::vector<std::uint64_t> high(counts.size(),
                                    ranks.max(entries_.empty() ? 0 : entries_.back().key));
    std::vector<std::uint64_t> held(counts.size());
    const auto middle = [&](std::size_t i) { return low[i] + (high[i] - low[i]) / 2; };
    while (low != high) {
      for (std::size_t i = 0; i < counts.size(); ++i) held[i] = count_up_to(middle(i));
      ranks.sum(held);
      for (std::size_t i = 0; i < counts.size(); ++i) {
        if (held[i] >= counts[i]) {
          high[i] = middle(i);
        } else {
          low[i] = middle(i) + 1;
        }
      }
    }
    return low;
  }

 private:
  struct Entry {
    std::uint64_t key;
    std::size_t position;
  };
  std::vector<Entry> entries_;
};

/// Enough items that a round's messages and writes cost little beside their contents.
inline constexpr std::uint64_t default_batch_size = 1U << 14U;

/// Collective. Deals out the items of all ranks in rounds, in the order of their integer
/// `key_of(item)`. In each round every rank calls `visit(std::span<T> batch)`, which may
/// communicate. A batch is sorted, follows that of the rank before, and may be empty. Items with
/// equal keys stay in one batch, in no fixed order; only they take it past `batch_size`.
/// This rank's `count` items are made as they are needed, by `item_at(position)`.
template <class ItemAt, class KeyOf, class Visit>
void visit_made_in_order(std::size_t count, ItemAt item_at, KeyOf key_of, const Communicator& ranks,
                         Visit visit, std::uint64_t batch_size = default_batch_size) {
  using T = decltype(item_at(count));
  // A whole round may come from one rank, so rounds stop growing with the number of ranks.
  constexpr std::uint64_t most_batches_a_round = 16;
  const SortedKeys keys(count, [&](std::size_t i) { return key_of(item_at(i)); });
  const std::uint64_t total = ranks.sum(count);
  const std::uint64_t receivers = ranks.size();
  const std::uint64_t round_size =
      std::min(total, batch_size * std::min(receivers, most_batches_a_round));
  const std::uint64_t share = (round_size + receivers - 1) / receivers;

  std::size_t sent = 0;
  for (std::uint64_t dealt = 0; dealt < total; dealt = ranks.sum(sent)) {
    std::vector<std::uint64_t> batch_ends;
    for (std::uint64_t batches = 1; batches <= receivers; ++batches) {
      batch_ends.push_back(std::min(total, dealt + batches * share));
    }
    std::vector<T> leaving;
    std::vector<std::uint64_t> counts;
    leaving.reserve(std::min<std::size_t>(round_size, count - sent));
    for (const std::uint64_t last_key : keys.quantiles(batch_ends, ranks)) {
      const std::size_t end = keys.count_up_to(last_key);
      counts.push_back(end - sent);
      for (; sent < end; ++sent) leaving.push_back(item_at(keys.position(sent)));
    }
    std::vector<T> batch = ranks.all_to_all(leaving, counts);
    std::sort(batch.begin(), batch.end(),
              [&](const T& a, const T& b) { return key_of(a) < key_of(b); });
    visit(std::span<T>(batch));
  }
}

/// The same for items that are there.
template <class T, class KeyOf, class Visit>
void visit_in_order(std::span<const T> items, KeyOf key_of, const Communicator& ranks, Visit visit,
                    std::uint64_t batch_size = default_batch_size) {
  visit_made_in_order(
      items.size(), [&](std::size_t i) { return items[i]; }, key_of, ranks, visit, batch_size);
}

}  // namespace scree
