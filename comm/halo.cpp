#include "comm/halo.hpp"

#include <numeric>

#include "kernels/partition/runs.hpp"

namespace scree {

Halo::Halo(Device& device, const Communicator& ranks, const Transport& transport)
    : device_(device), ranks_(ranks), channel_(transport.open(device, ranks)) {
  clear();
}

void Halo::clear() {
  for (Direction* direction : {&out_, &in_})
    *direction = {std::vector<std::uint64_t>(ranks_.size())};
}

void Halo::plan(const std::vector<PeerCount>& going, Array<Index> positions,
                const std::vector<PeerCount>& arriving, Index first_ghost) {
  clear();
  for (const auto& [rank, count] : going) out_.counts[rank] += count;
  for (const auto& [rank, count] : arriving) in_.counts[rank] += count;
  out_.positions = std::move(positions);
  in_.positions = Array<Index>(device_, std::reduce(in_.counts.begin(), in_.counts.end()));
  for_each(device_, ghosts().size(), FillSequence{first_ghost, in_.positions.write()});
  find_routes();
}

void Halo::extend(const Halo& more, const Array<Index>& sent_places,
                  const Array<Index>& ghost_places) {
  if (more.empty()) return;
  merge(out_, more.out_, sent_places);
  merge(in_, more.in_, ghost_places);
  find_routes();
}

void Halo::merge(Direction& direction, const Direction& more, const Array<Index>& places) {
  if (more.positions.empty()) return;
  std::vector<MergeRuns::Run> runs;
  Index old_first = 0;
  Index added_first = 0;
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    const auto old_count = static_cast<Index>(direction.counts[rank]);
    direction.counts[rank] += more.counts[rank];
    if (direction.counts[rank] == 0) continue;
    runs.push_back({old_first + added_first, old_first, old_count, added_first});
    old_first += old_count;
    added_first += static_cast<Index>(more.counts[rank]);
  }
  const Array<MergeRuns::Run> table(device_, runs);
  Array<Index> merged(device_, old_first + added_first);
  for_each(device_, merged.size(),
           MergeRuns{table.read(), direction.positions.read(), more.positions.read(), places.read(),
                     merged.write()});
  direction.positions = std::move(merged);
}

void Halo::find_routes() {
  for (Direction* direction : {&out_, &in_}) {
    Routes& routes = direction->routes = {};
    for (int rank = 0; rank < ranks_.size(); ++rank) {
      const Routes::Peer peer{rank, routes.size, static_cast<Index>(direction->counts[rank])};
      if (rank == ranks_.rank()) {
        direction->self = peer;
      } else if (peer.count > 0) {
        routes.peers.push_back(peer);
      }
      routes.size += peer.count;
    }
  }
}

const std::byte* Halo::await(std::size_t item_bytes) {
  if (!has_peers()) return outbox_;
  std::byte* inbox = channel_->finish();
  device_.copy_within(inbox + item_bytes * in_.self.first, outbox_ + item_bytes * out_.self.first,
                      item_bytes * out_.self.count);
  return inbox;
}

}  // namespace scree
