#include "comm/sparse.hpp"

#include <mpi.h>

#include <algorithm>
#include <cstring>

#include "comm/item_type.hpp"
#include "comm/messages.hpp"
#include "comm/traffic.hpp"

namespace scree {
namespace {

/// An MPI operation that concatenates. A value is the number of bytes in use, and then those bytes.
// NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature
void join_bytes(void* earlier, void* later, int* /*count*/, MPI_Datatype* /*type*/) {
  const auto* front = static_cast<const std::uint64_t*>(earlier);
  auto* back = static_cast<std::uint64_t*>(later);
  auto* bytes = reinterpret_cast<std::byte*>(back + 1);
  std::memmove(bytes + *front, bytes, *back);
  std::memcpy(bytes, front + 1, *front);
  *back += *front;
}

}  // namespace

std::vector<CountMessage> exchange_counts(const Communicator& ranks,
                                          const std::vector<CountMessage>& count_messages,
                                          const std::vector<int>& senders) {
  std::vector<CountMessage> told(senders.size());
  Messages messages(ranks);
  for (std::size_t i = 0; i < senders.size(); ++i) {
    told[i].rank = senders[i];
    if (senders[i] == ranks.rank()) {
      told[i] = *std::ranges::find(count_messages, ranks.rank(), &CountMessage::rank);
    } else {
      messages.receive(senders[i], std::as_writable_bytes(std::span(told[i].counts)));
    }
  }
  for (const CountMessage& message : count_messages) {
    if (message.rank != ranks.rank())
      messages.send(message.rank, std::as_bytes(std::span(message.counts)));
  }
  messages.wait();
  return told;
}

std::vector<CountMessage> SparseExchange::deliver(const std::vector<CountMessage>& count_messages) {
  if (ranks_.size() == 1) return count_messages;
  MPI_Comm ranks = MPI_Comm_f2c(ranks_.handle());
  turn_ = 1 - turn_;
  const int tag = 1 + turn_;  // `Messages` uses tag 0
  constexpr int bytes = sizeof(CountMessage::counts);
  std::vector<MPI_Request> sends(count_messages.size());
  for (std::size_t i = 0; i < count_messages.size(); ++i)
    MPI_Issend(count_messages[i].counts.data(), bytes, MPI_BYTE, count_messages[i].rank, tag, ranks,
               &sends[i]);

  std::vector<CountMessage> told;
  const auto receive_until = [&](std::span<MPI_Request> requests) {
    for (int have_ended = 0; have_ended == 0;) {
      int has_come = 0;
      MPI_Status status{};
      MPI_Iprobe(MPI_ANY_SOURCE, tag, ranks, &has_come, &status);
      if (has_come != 0) {
        MPI_Recv(told.emplace_back(CountMessage{status.MPI_SOURCE}).counts.data(), bytes, MPI_BYTE,
                 status.MPI_SOURCE, tag, ranks, MPI_STATUS_IGNORE);
      }
      MPI_Testall(static_cast<int>(requests.size()), requests.data(), &have_ended,
                  MPI_STATUSES_IGNORE);
    }
  };
  receive_until(sends);
  MPI_Request barrier = MPI_REQUEST_NULL;
  ++traffic().collectives;
  MPI_Ibarrier(ranks, &barrier);
  receive_until({&barrier, 1});
  std::ranges::sort(told, {}, &CountMessage::rank);
  return told;
}

void gather_few_bytes(const Communicator& ranks, std::span<const std::byte> own,
                      std::span<std::byte> all) {
  if (ranks.size() == 1 || all.empty()) {
    std::ranges::copy(own, all.begin());
    return;
  }
  constexpr std::size_t word = sizeof(std::uint64_t);
  std::vector<std::uint64_t> words(1 + (all.size() + word - 1) / word);
  const std::span<std::byte> bytes = std::as_writable_bytes(std::span(words).subspan(1));
  words[0] = own.size();
  std::ranges::copy(own, bytes.begin());
  MPI_Op in_order{};
  MPI_Op_create(join_bytes, 0, &in_order);
  const ItemType type(word * words.size());
  ++traffic().collectives;
  MPI_Allreduce(MPI_IN_PLACE, words.data(), 1, type.get(), in_order, MPI_Comm_f2c(ranks.handle()));
  MPI_Op_free(&in_order);
  std::ranges::copy(bytes.first(all.size()), all.begin());
}

}  // namespace scree
