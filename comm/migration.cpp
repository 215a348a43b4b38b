#include "comm/migration.hpp"

#include "kernels/device/loops.hpp"
#include "kernels/partition/migrants.hpp"

namespace scree {
namespace {

/// All migrants that go to one rank or come from one, sent in `rounds` nearly equal parts.
struct MigrationPeer {
  int rank;
  MigrantCounts counts;
  Index rounds;
  MigrantCounts places;
};

/// One round's messages, in one direction.
struct MigrationRound {
  MigrationRound(const std::vector<MigrationPeer>& peers, Index round) {
    for (const MigrationPeer& peer : peers) {
      if (round >= peer.rounds) continue;
      const auto part_of = [&](Index count) {
        return share_of(count, static_cast<int>(round), static_cast<int>(peer.rounds));
      };
      const IndexRange grains = part_of(peer.counts.grains);
      const IndexRange cached_impulses = part_of(peer.counts.cached_impulses);
      const MigrantParcel parcel{
          .first = threads,
          .first_unit = routes.size,
          .counts = {grains.last - grains.first, cached_impulses.last - cached_impulses.first},
          .places = {peer.places.grains + grains.first,
                     peer.places.cached_impulses + cached_impulses.first},
          .cache_base = peer.places.cached_impulses};
      if (parcel.units() == 0) continue;
      parcels.push_back(parcel);
      routes.peers.push_back({peer.rank, routes.size, parcel.units()});
      routes.size += parcel.units();
      threads += parcel.counts.grains + parcel.counts.cached_impulses;
    }
  }

  std::vector<MigrantParcel> parcels;
  Routes routes;
  Index threads = 0;
};

/// Gives each peer its offsets, from `first` on, and returns where they end.
MigrantCounts place_peers(std::vector<MigrationPeer>& peers, MigrantCounts first) {
  for (MigrationPeer& peer : peers) {
    peer.places = first;
    first = {first.grains + peer.counts.grains,
             first.cached_impulses + peer.counts.cached_impulses};
  }
  return first;
}

}  // namespace

struct Migration::Leavers {
  std::vector<MigrationPeer> peers;
  Array<Index> grains;
  Array<Index> cache_offsets;
  Array<Index> cached_impulses;
};

Migration::Migration(Device& device, const Communicator& ranks, const Transport& transport)
    : device_(device),
      ranks_(ranks),
      count_exchange_(ranks),
      channel_(transport.open(device, ranks)) {}

Migration::Leavers Migration::find_leavers(const Cuts& cuts, const Array<Index>& chosen,
                                           const GrainStore& store) const {
  if (chosen.empty()) return {};
  const Array<Cut> planes(device_, cuts.cuts());
  const Destinations destinations{planes.read(), ranks_.rank(), chosen.read(), store.grains.read()};
  auto counts = Array<std::uint64_t>::zeros(device_, ranks_.size());
  for_each(device_, chosen.size(),
           CountMigrants{destinations, store.extents.read(), counts.write()});

  Leavers leavers;
  const std::vector<std::uint64_t> words = counts.download();
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    if (words[rank] != 0) leavers.peers.push_back({rank, MigrantCounts::in(words[rank])});
  }
  if (leavers.peers.empty()) return leavers;
  const MigrantCounts total = place_peers(leavers.peers, {});
  std::vector<MigrantCounts> firsts(ranks_.size());
  for (MigrationPeer& peer : leavers.peers) {
    peer.rounds = (total.grains + leavers_a_round - 1) / leavers_a_round;
    firsts[peer.rank] = peer.places;
  }

  leavers.grains = Array<Index>(device_, total.grains);
  leavers.cache_offsets = Array<Index>(device_, total.grains);
  leavers.cached_impulses = Array<Index>(device_, total.cached_impulses);
  const Array<MigrantCounts> firsts_on_device(device_, firsts);
  counts.clear();
  for_each(device_, chosen.size(),
           ListMigrants{destinations, store.extents.read(), firsts_on_device.read(), counts.write(),
                        leavers.grains.write(), leavers.cache_offsets.write(),
                        leavers.cached_impulses.write()});
  return leavers;
}

void Migration::migrate(const Cuts& cuts, const Array<Index>& chosen, GrainStore& store) {
  if (ranks_.size() == 1) return;
  const Leavers leavers = find_leavers(cuts, chosen, store);
  Index rounds = 0;
  std::vector<CountMessage> count_messages;
  for (const MigrationPeer& peer : leavers.peers) {
    count_messages.push_back(
        {peer.rank, {peer.counts.grains, peer.counts.cached_impulses, peer.rounds}});
    rounds = peer.rounds;
  }
  std::vector<MigrationPeer> arrivals;
  for (const auto& [rank, counts] : count_exchange_.deliver(count_messages)) {
    arrivals.push_back({rank, {counts[0], counts[1]}, counts[2]});
    rounds = max(rounds, counts[2]);
  }

  // The stored impulses of the grains that leave stay in place until the step writes new ones.
  const MigrantCounts end = place_peers(arrivals, {store.size(), store.cached_impulses.size()});
  store.grains.resize(device_, end.grains);
  store.rows.resize(device_, end.grains);
  store.extents.resize(device_, end.grains);
  store.cached_impulses.resize(device_, end.cached_impulses);

  for (Index round = 0; round < rounds; ++round) {
    const MigrationRound out(leavers.peers, round);
    const MigrationRound in(arrivals, round);
    if (out.threads + in.threads == 0) continue;
    const Array<MigrantParcel> going(device_, out.parcels);
    const Array<MigrantParcel> coming(device_, in.parcels);
    for_each(device_, out.threads,
             PackMigrants{going.read(), leavers.grains.read(), leavers.cache_offsets.read(),
                          leavers.cached_impulses.read(), store.grains.read(), store.extents.read(),
                          store.cached_impulses.read(),
                          channel_->outbox(MigrantParcel::unit * out.routes.size)});
    channel_->start(out.routes, in.routes, MigrantParcel::unit);
    for_each(
        device_, in.threads,
        UnpackMigrants{coming.read(), channel_->finish(), store.grains.write(), store.rows.write(),
                       store.extents.write(), store.cached_impulses.write()});
  }
  store.remove(device_, leavers.grains);
}

}  // namespace scree
