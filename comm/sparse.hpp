// Sparse exchanges, whose cost grows with the data that is sent and not with the number of ranks.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "comm/communicator.hpp"
#include "kernels/math/scalar.hpp"

namespace scree {

/// A small message of counts. `rank` is its destination when it is sent, and its source on arrival.
struct CountMessage {
  int rank = 0;
  std::array<Index, 3> counts{};
};

/// Sends the messages, and returns one from each of the `senders`, in their order. Each rank must
/// know who sends to it, which may include itself.
std::vector<CountMessage> exchange_counts(const Communicator& ranks,
                                          const std::vector<CountMessage>& count_messages,
                                          const std::vector<int>& senders);

/// An exchange for ranks that do not know who sends to them: the non-blocking consensus (NBX) of
/// Hoefler, Siebert and Lumsdaine. A rank enters a non-blocking barrier once its messages have been
/// received, and receives those of others until that barrier ends.
class SparseExchange {
 public:
  explicit SparseExchange(const Communicator& ranks) : ranks_(ranks) {}

  /// Collective. Sends the messages, and returns those for this rank, in the order of their
  /// senders.
  std::vector<CountMessage> deliver(const std::vector<CountMessage>& count_messages);

 private:
  Communicator ranks_;
  /// Alternates the tag: a rank may begin the next exchange while another ends this one.
  int turn_ = 0;
};

/// Collective. Fills `all` with the bytes of every rank, in the order of the ranks.
void gather_few_bytes(const Communicator& ranks, std::span<const std::byte> own,
                      std::span<std::byte> all);

/// Collective. As `Communicator::concatenate`, if all know the `total`. It is one reduction of that
/// size, and none if that is 0.
template <class T>
std::vector<T> gather_few(const Communicator& ranks, const std::vector<T>& own,
                          std::uint64_t total) {
  static_assert(std::is_trivially_copyable_v<T>);
  std::vector<T> all(total);
  gather_few_bytes(ranks, std::as_bytes(std::span(own)), std::as_writable_bytes(std::span(all)));
  return all;
}

}  // namespace scree
