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

std::vector<Notice> swap_notices(const Communicator& ranks, const std::vector<Notice>& notices,
                                 const std::vector<int>& senders) {
  std::vector<Notice> told(senders.size());
  Messages messages(ranks);
  for (std::size_t i = 0; i < senders.size(); ++i) {
    told[i].rank = senders[i];
    if (senders[i] == ranks.rank()) {
      told[i] = *std::ranges::find(notices, ranks.rank(), &Notice::rank);
    } else {
      messages.receive(senders[i], std::as_writable_bytes(std::span(told[i].counts)));
    }
  }
  for (const Notice& notice : notices) {
    if (notice.rank != ranks.rank())
      messages.send(notice.rank, std::as_bytes(std::span(notice.counts)));
  }
  messages.wait();
  return told;
}

std::vector<Notice> SparseExchange::deliver(const std::vector<Notice>& notices) {
  if (ranks_.size() == 1) return notices;
  MPI_Comm ranks = MPI_Comm_f2c(ranks_.handle());
  turn_ = 1 - turn_;
  const int tag = 1 + turn_;  // `Messages` uses tag 0
  constexpr int bytes = sizeof(Notice::counts);
  std::vector<MPI_Request> sends(notices.size());
  for (std::size_t i = 0; i < notices.size(); ++i)
    MPI_Issend(notices[i].counts.data(), bytes, MPI_BYTE, notices[i].rank, tag, ranks, &sends[i]);

  std::vector<Notice> told;
  const auto take_notices_until = [&](std::span<MPI_Request> requests) {
    for (int have_ended = 0; have_ended == 0;) {
      int has_come = 0;
      MPI_Status status{};
      MPI_Iprobe(MPI_ANY_SOURCE, tag, ranks, &has_come, &status);
      if (has_come != 0) {
        MPI_Recv(told.emplace_back(Notice{status.MPI_SOURCE}).counts.data(), bytes, MPI_BYTE,
                 status.MPI_SOURCE, tag, ranks, MPI_STATUS_IGNORE);
      }
      MPI_Testall(static_cast<int>(requests.size()), requests.data(), &have_ended,
                  MPI_STATUSES_IGNORE);
    }
  };
  take_notices_until(sends);
  MPI_Request barrier = MPI_REQUEST_NULL;
  ++traffic().collectives;
  MPI_Ibarrier(ranks, &barrier);
  take_notices_until({&barrier, 1});
  std::ranges::sort(told, {}, &Notice::rank);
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
