// A bit set of a lattice's slots, small enough for every rank to hold in full.
#pragma once

#include <bit>
#include <vector>

#include "comm/communicator.hpp"

namespace scree {

/// The numbers [first, last).
struct Portion {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
};

/// This rank's part of the numbers below `count`.
inline Portion portion_of(std::uint64_t count, const Communicator& ranks) {
  const std::uint64_t parts = ranks.size();
  const auto start = [&](std::uint64_t part) {
    return count / parts * part + count % parts * part / parts;
  };
  return {start(ranks.rank()), start(ranks.rank() + 1)};
}

class SlotSet {
 public:
  /// Empty, with room for the slots below `end`.
  explicit SlotSet(std::uint64_t end) : words_((end + 63) / 64) {}

  void insert(std::uint64_t slot) { words_[slot / 64] |= bit(slot); }
  [[nodiscard]] bool contains(std::uint64_t slot) const {
    return (words_[slot / 64] & bit(slot)) != 0;
  }

  [[nodiscard]] std::uint64_t size() const {
    std::uint64_t size = 0;
    for (const std::uint64_t word : words_) size += std::popcount(word);
    return size;
  }

  void erase(const SlotSet& others) {
    for (std::size_t i = 0; i < words_.size(); ++i) words_[i] &= ~others.words_[i];
  }

  /// Collective. Gives every rank the union of their sets, which must be disjoint.
  void unite(const Communicator& ranks) { ranks.sum(words_); }

  /// Counts the slots in ascending order, and calls `visit(ordinal, slot)` for a range of them.
  template <class Visit>
  void for_each(const Portion& ordinals, const Visit& visit) const {
    std::uint64_t ordinal = 0;
    for (std::size_t i = 0; i < words_.size() && ordinal < ordinals.last; ++i) {
      if (const int count = std::popcount(words_[i]); ordinal + count <= ordinals.first) {
        ordinal += count;
        continue;
      }
      for (std::uint64_t rest = words_[i]; rest != 0; rest &= rest - 1, ++ordinal) {
        if (ordinal < ordinals.first || ordinal >= ordinals.last) continue;
        visit(ordinal, 64 * i + std::countr_zero(rest));
      }
    }
  }

 private:
  static std::uint64_t bit(std::uint64_t slot) { return std::uint64_t{1} << (slot % 64); }

  std::vector<std::uint64_t> words_;
};

}  // namespace scree
