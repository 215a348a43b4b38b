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
      arriving_(ranks) {
  clear();
}

Halo::~Halo() {
  // After an error on this rank alone, the others may never pick its messages up.
  if (std::uncaught_exceptions() > 0) return;
  for (Outbox& outbox : outboxes_) outbox.messages.wait();
}

void Halo::clear() {
  for (Direction* direction : {&out_, &in_})
    *direction = {std::vector<std::uint64_t>(ranks_.size())};
}

void Halo::plan(const std::vector<SendList>& wanted, Index first_ghost) {
  clear();
  for (const SendList& each : wanted) out_.counts[each.rank] += each.positions.size();
  in_.counts = ranks_.swap_counts(out_.counts);

  out_.positions = Array<Index>(device_, std::reduce(out_.counts.begin(), out_.counts.end()));
  Index* next = out_.positions.write().data;
  for (const SendList& each : wanted) {
    device_.copy_within(next, each.positions.read().data, sizeof(Index) * each.positions.size());
    next += each.positions.size();
  }
  std::vector<Index> ghosts(std::reduce(in_.counts.begin(), in_.counts.end()));
  std::iota(ghosts.begin(), ghosts.end(), first_ghost);
  in_.positions = Array<Index>(device_, ghosts);
  fit_buffers();
}

void Halo::extend(const Halo& more, const Array<Index>& sent_places,
                  const Array<Index>& ghost_places) {
  if (more.empty()) return;
  merge(out_, more.out_, sent_places);
  merge(in_, more.in_, ghost_places);
  fit_buffers();
}

void Halo::merge(Direction& direction, const Direction& more, const Array<Index>& places) {
  const Array<Index> added = gathered(device_, places, more.positions);
  Array<Index> merged(device_, direction.positions.size() + added.size());
  Index* next = merged.write().data;
  const auto take = [&](const Index*& from, std::uint64_t count) {
    device_.copy_within(next, from, sizeof(Index) * count);
    next += count;
    from += count;
  };
  const Index* old_ones = direction.positions.read().data;
  const Index* new_ones = added.read().data;
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    take(old_ones, direction.counts[rank]);
    take(new_ones, more.counts[rank]);
    direction.counts[rank] += more.counts[rank];
  }
  direction.positions = std::move(merged);
}

void Halo::fit_buffers() {
  for (Direction* direction : {&out_, &in_}) {
    direction->others.clear();
    Index first = 0;
    for (int rank = 0; rank < ranks_.size(); ++rank) {
      const Peer peer{rank, first, static_cast<Index>(direction->counts[rank])};
      if (rank == ranks_.rank()) {
        direction->self = peer;
      } else if (peer.count > 0) {
        direction->others.push_back(peer);
      }
      first += peer.count;
    }
  }
  for (Outbox& outbox : outboxes_) {
    outbox.messages.wait();
    outbox.slots.reset(device_, sent().size());
  }
  inbox_.reset(device_, ghosts().size());
}

Span<Halo::Slot> Halo::next_outbox() {
  turn_ = 1 - turn_;
  outboxes_[turn_].messages.wait();
  return outboxes_[turn_].slots.write();
}

void Halo::post(std::size_t item_bytes) {
  if (!has_peers()) return;
  ++traffic().exchanges;
  traffic().neighbours = max<std::uint64_t>(traffic().neighbours, out_.others.size());
  Outbox& outbox = outboxes_[turn_];
  auto* out = reinterpret_cast<std::byte*>(outbox.slots.write().data);
  auto* in = reinterpret_cast<std::byte*>(inbox_.write().data);
  if (staged_) {
    std::byte* staged = outbox.staging.with_room_for(item_bytes * sent().size());
    device_.download(staged, out, item_bytes * sent().size());
    out = staged;
    in = inbox_staging_.with_room_for(item_bytes * ghosts().size());
  } else {
    device_.synchronize();
  }
  for (const Peer& peer : in_.others) {
    arriving_.receive(peer.rank, {in + item_bytes * peer.first, item_bytes * peer.count});
  }
  for (const Peer& peer : out_.others) {
    outbox.messages.send(peer.rank, {out + item_bytes * peer.first, item_bytes * peer.count});
  }
}

Span<Halo::Slot> Halo::await(std::size_t item_bytes) {
  if (!has_peers()) return outboxes_[turn_].slots.write();
  arriving_.wait();
  auto* in = reinterpret_cast<std::byte*>(inbox_.write().data);
  if (staged_ && !in_.others.empty()) {
    const std::size_t bytes = item_bytes * ghosts().size();
    device_.upload(in, inbox_staging_.with_room_for(bytes), bytes);
  }
  const auto* out = reinterpret_cast<const std::byte*>(outboxes_[turn_].slots.read().data);
  device_.copy_within(in + item_bytes * in_.self.first, out + item_bytes * out_.self.first,
                      item_bytes * out_.self.count);
  return inbox_.write();
}

}  // namespace scree
