#include "comm/halo.hpp"

#include <exception>
#include <numeric>

#include "comm/traffic.hpp"

namespace scree {

Halo::Halo(Device& device, const Communicator& ranks)
    : device_(device),
      ranks_(ranks),
      staged_(device.is_gpu() && !mpi_is_cuda_aware()),
      outboxes_{Outbox(ranks), Outbox(ranks)},
      arriving_(ranks) {}

Halo::~Halo() {
  // After an error on this rank alone, the others may never pick its messages up.
  if (std::uncaught_exceptions() > 0) return;
  for (Outbox& outbox : outboxes_) outbox.messages.wait();
}

void Halo::plan(const std::vector<Consignment>& wanted, Index owned) {
  const auto list_peers = [&](const std::vector<std::uint64_t>& counts, std::vector<Peer>& others,
                              Peer& self) {
    others.clear();
    Index total = 0;
    for (int rank = 0; rank < ranks_.size(); ++rank) {
      const Peer peer{rank, total, static_cast<Index>(counts[rank])};
      if (rank == ranks_.rank()) {
        self = peer;
      } else if (peer.count > 0) {
        others.push_back(peer);
      }
      total += peer.count;
    }
    return total;
  };
  std::vector<std::uint64_t> counts(ranks_.size());
  for (const Consignment& each : wanted) counts[each.rank] += each.positions.size();

  sent_ = Array<Index>(device_, list_peers(counts, receivers_, to_self_));
  Index* next = sent_.write().data;
  for (const Consignment& each : wanted) {
    device_.copy_within(next, each.positions.read().data, sizeof(Index) * each.positions.size());
    next += each.positions.size();
  }
  traffic().neighbours = max<std::uint64_t>(traffic().neighbours, receivers_.size());
  std::vector<Index> ghosts(list_peers(ranks_.swap_counts(counts), senders_, from_self_));
  std::iota(ghosts.begin(), ghosts.end(), owned);
  ghosts_ = Array<Index>(device_, ghosts);

  for (Outbox& outbox : outboxes_) {
    outbox.messages.wait();
    outbox.slots = Array<Slot>(device_, sent_.size());
  }
  inbox_ = Array<Slot>(device_, ghosts_.size());
}

void Halo::renumber(const Array<Index>& places) {
  sent_ = gathered(device_, places, sent_);
  ghosts_ = gathered(device_, places, ghosts_);
}

Span<Halo::Slot> Halo::next_outbox() {
  turn_ = 1 - turn_;
  outboxes_[turn_].messages.wait();
  return outboxes_[turn_].slots.write();
}

void Halo::post(std::size_t item_bytes) {
  if (senders_.empty() && receivers_.empty()) return;
  ++traffic().exchanges;
  Outbox& outbox = outboxes_[turn_];
  auto* out = reinterpret_cast<std::byte*>(outbox.slots.write().data);
  auto* in = reinterpret_cast<std::byte*>(inbox_.write().data);
  if (staged_) {
    std::byte* staged = outbox.staging.with_room_for(item_bytes * sent_.size());
    device_.download(staged, out, item_bytes * sent_.size());
    out = staged;
    in = inbox_staging_.with_room_for(item_bytes * ghosts_.size());
  } else {
    device_.synchronize();
  }
  for (const Peer& peer : senders_) {
    arriving_.receive(peer.rank, {in + item_bytes * peer.first, item_bytes * peer.count});
  }
  for (const Peer& peer : receivers_) {
    outbox.messages.send(peer.rank, {out + item_bytes * peer.first, item_bytes * peer.count});
  }
}

void Halo::await(std::size_t item_bytes) {
  arriving_.wait();
  auto* in = reinterpret_cast<std::byte*>(inbox_.write().data);
  if (staged_ && !senders_.empty()) {
    const std::size_t bytes = item_bytes * ghosts_.size();
    device_.upload(in, inbox_staging_.with_room_for(bytes), bytes);
  }
  const auto* out = reinterpret_cast<const std::byte*>(outboxes_[turn_].slots.read().data);
  device_.copy_within(in + item_bytes * from_self_.first, out + item_bytes * to_self_.first,
                      item_bytes * to_self_.count);
}

}  // namespace scree
