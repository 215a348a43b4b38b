#include "comm/ordered.hpp"

namespace scree {
namespace {

std::uint64_t quotient_rounded_up(std::uint64_t dividend, std::uint64_t divisor) {
  return (dividend + divisor - 1) / divisor;
}

}  // namespace

Ordering::Ordering(std::size_t count, const NumberAt& key_at, const Communicator& ranks,
                   std::uint64_t batch_size)
    : ranks_(ranks),
      total_(ranks.sum(count)),
      rounds_(
          std::min(quotient_rounded_up(total_, ranks.size() * batch_size), most_ordering_rounds)) {
  entries_.reserve(count);
  for (std::size_t i = 0; i < count; ++i) entries_.push_back({key_at(i), i});
  std::ranges::sort(entries_, {}, &Entry::key);
  for (const std::uint64_t last_key : find_splitters(rounds_ * ranks.size()))
    batch_starts_.push_back(count_up_to(last_key));
}

std::uint64_t Ordering::count_before() const {
  return ranks_.size() == 1 ? 0 : size_before([](std::size_t /*position*/) { return 1; });
}

std::uint64_t Ordering::size_before(const NumberAt& size_at) const {
  std::vector<std::uint64_t> before(ranks_.size());
  for (std::size_t rank = 1; rank < before.size(); ++rank) {
    before[rank] = before[rank - 1];
    for (const Entry& entry : bound_for(rank - 1, 0, rounds_))
      before[rank] += size_at(entry.position);
  }
  ranks_.sum(before);
  return before[ranks_.rank()];
}

std::span<const Ordering::Entry> Ordering::bound_for(std::size_t rank, std::size_t first,
                                                     std::size_t end) const {
  const std::size_t start = batch_starts_[rank * rounds_ + first];
  return std::span(entries_).subspan(start, batch_starts_[rank * rounds_ + end] - start);
}

std::size_t Ordering::count_up_to(std::uint64_t key) const {
  return std::ranges::upper_bound(entries_, key, {}, &Entry::key) - entries_.begin();
}

/// For each batch, the lowest key up to which the ranks hold enough items for it and those before.
/// All keys are bisected together, so that each halving costs one sum over the ranks.
std::vector<std::uint64_t> Ordering::find_splitters(std::size_t batches) const {
  std::vector<std::uint64_t> low(batches, 0);
  std::vector<std::uint64_t> high(batches, ranks_.max(entries_.empty() ? 0 : entries_.back().key));
  std::vector<std::uint64_t> held(batches);
  const auto middle = [&](std::size_t i) { return low[i] + (high[i] - low[i]) / 2; };
  while (low != high) {
    for (std::size_t i = 0; i < batches; ++i) held[i] = count_up_to(middle(i));
    ranks_.sum(held);
    for (std::size_t i = 0; i < batches; ++i) {
      if (held[i] >= quotient_rounded_up(total_ * (i + 1), batches)) {
        high[i] = middle(i);
      } else {
        low[i] = middle(i) + 1;
      }
    }
  }
  return low;
}

}  // namespace scree
