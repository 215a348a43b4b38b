// Streams items that are spread over the ranks in the order of a key, without gathering them.
//
// This is a distributed sort with exact splitters. The sorted items are cut into one equal,
// contiguous share for each rank, and each share into batches. In round k every rank receives batch
// k of its own share. So all ranks send and receive at once even if each holds neighbouring keys,
// and the number of rounds grows with the size of a share and not with that of the job.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "comm/communicator.hpp"

namespace scree {

/// Enough items that a round's messages and writes cost little beside their contents.
inline constexpr std::uint64_t default_batch_size = 1U << 14U;
/// A share that would need more rounds gets larger batches.
inline constexpr std::uint64_t most_ordering_rounds = 64;

/// The plan of the sort: which rank receives each item, and in which round. Items are identified by
/// their positions on their own rank, and made on demand. All members but `total` are collective.
class Ordering {
 public:
  /// A key or a size of the item at a position.
  using NumberAt = std::function<std::uint64_t(std::size_t)>;

  Ordering(std::size_t count, const NumberAt& key_at, const Communicator& ranks,
           std::uint64_t batch_size = default_batch_size);

  /// The number of items on all ranks.
  [[nodiscard]] std::uint64_t total() const { return total_; }
  /// The number of items before this rank's share.
  [[nodiscard]] std::uint64_t count_before() const;
  /// The total size of the items before this rank's share, such as of their rows in a text file.
  [[nodiscard]] std::uint64_t size_before(const NumberAt& size_at) const;

  /// Calls `visit(std::span<T> batch)` with this rank's share, batch by batch and in order, equally
  /// often on every rank. A batch may be empty. Items with equal keys stay in one batch, in no
  /// fixed order; only they make it larger than the others. `key_of(item_at(i))` must be
  /// `key_at(i)`.
  template <class ItemAt, class KeyOf, class Visit>
  void stream(ItemAt item_at, KeyOf key_of, Visit visit) const {
    using T = decltype(item_at(std::size_t{}));
    for (std::size_t round = 0; round < rounds_; ++round) {
      std::vector<T> batch = exchange<T>(round, item_at);
      if (!std::ranges::is_sorted(batch, {}, key_of)) std::ranges::sort(batch, {}, key_of);
      visit(std::span<T>(batch));
    }
  }

 private:
  struct Entry {
    std::uint64_t key;
    std::size_t position;
  };

  template <class T, class ItemAt>
  [[nodiscard]] std::vector<T> exchange(std::size_t round, const ItemAt& item_at) const {
    std::vector<std::uint64_t> counts(ranks_.size());
    std::size_t count = 0;
    for (std::size_t rank = 0; rank < counts.size(); ++rank)
      count += counts[rank] = bound_for(rank, round, round + 1).size();
    std::vector<T> leaving;
    leaving.reserve(count);
    for (std::size_t rank = 0; rank < counts.size(); ++rank) {
      for (const Entry& entry : bound_for(rank, round, round + 1))
        leaving.push_back(item_at(entry.position));
    }
    return ranks_.all_to_all(leaving, counts);
  }

  /// This rank's items that go to `rank` in the rounds from `first` to before `end`.
  [[nodiscard]] std::span<const Entry> bound_for(std::size_t rank, std::size_t first,
                                                 std::size_t end) const;
  [[nodiscard]] std::size_t count_up_to(std::uint64_t key) const;
  [[nodiscard]] std::vector<std::uint64_t> find_splitters(std::size_t batches) const;

  Communicator ranks_;
  std::vector<Entry> entries_;  ///< this rank's items, by ascending key
  std::uint64_t total_;
  std::size_t rounds_;
  /// Where each batch begins among the entries, rank by rank, and then where the last one ends.
  std::vector<std::size_t> batch_starts_{0};
};

}  // namespace scree
