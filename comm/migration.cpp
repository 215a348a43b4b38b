#include "comm/migration.hpp"

#include "kernels/device/loops.hpp"
#include "kernels/partition/migrants.hpp"

namespace scree {
namespace {

/// All migrants that go to one rank or come from one, sent in `rounds` nearly equal parts.
struct Party {
  int rank;
  MigrantCounts counts;
  Index rounds;
  MigrantCounts places;
};

/// One round's messages, in one direction.
struct MigrationRound {
  MigrationRound(const std::vector<Party>& parties, Index round) {
    for (const Party& party : parties) {
      if (round >= party.rounds) continue;
      const auto part_of = [&](Index count) {
        return share_of(count, static_cast<int>(round), static_cast<int>(party.rounds));
      };
      const Share grains = part_of(party.counts.grains);
      const Share memories = part_of(party.counts.memories);
      const MigrantParcel parcel{
          .first = threads,
          .first_unit = routes.size,
          .counts = {grains.last - grains.first, memories.last - memories.first},
          .places = {party.places.grains + grains.first, party.places.memories + memories.first},
          .memory_base = party.places.memories};
      if (parcel.units() == 0) continue;
      parcels.push_back(parcel);
      routes.peers.push_back({party.rank, routes.size, parcel.units()});
      routes.size += parcel.units();
      threads += parcel.counts.grains + parcel.counts.memories;
    }
  }

  std::vector<MigrantParcel> parcels;
  Routes routes;
  Index threads = 0;
};

/// Gives each peer its offsets, from `first` on, and returns where they end.
MigrantCounts place_parties(std::vector<Party>& parties, MigrantCounts first) {
  for (Party& party : parties) {
    party.places = first;
    first = {first.grains + party.counts.grains, first.memories + party.counts.memories};
  }
  return first;
}

}  // namespace

struct Migration::Leavers {
  std::vector<Party> parties;
  Array<Index> grains;
  Array<Index> memory_offsets;
  Array<Index> memories;
};

Migration::Migration(Device& device, const Communicator& ranks, const Transport& transport)
    : device_(device), ranks_(ranks), notices_(ranks), channel_(transport.open(device, ranks)) {}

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
    if (words[rank] != 0) leavers.parties.push_back({rank, MigrantCounts::in(words[rank])});
  }
  if (leavers.parties.empty()) return leavers;
  const MigrantCounts total = place_parties(leavers.parties, {});
  std::vector<MigrantCounts> firsts(ranks_.size());
  for (Party& party : leavers.parties) {
    party.rounds = (total.grains + leavers_a_round - 1) / leavers_a_round;
    firsts[party.rank] = party.places;
  }

  leavers.grains = Array<Index>(device_, total.grains);
  leavers.memory_offsets = Array<Index>(device_, total.grains);
  leavers.memories = Array<Index>(device_, total.memories);
  const Array<MigrantCounts> firsts_on_device(device_, firsts);
  counts.clear();
  for_each(device_, chosen.size(),
           ListMigrants{destinations, store.extents.read(), firsts_on_device.read(), counts.write(),
                        leavers.grains.write(), leavers.memory_offsets.write(),
                        leavers.memories.write()});
  return leavers;
}

void Migration::migrate(const Cuts& cuts, const Array<Index>& chosen, GrainStore& store) {
  if (ranks_.size() == 1) return;
  const Leavers leavers = find_leavers(cuts, chosen, store);
  Index rounds = 0;
  std::vector<Notice> notices;
  for (const Party& party : leavers.parties) {
    notices.push_back({party.rank, {party.counts.grains, party.counts.memories, party.rounds}});
    rounds = party.rounds;
  }
  std::vector<Party> arrivals;
  for (const auto& [rank, counts] : notices_.deliver(notices)) {
    arrivals.push_back({rank, {counts[0], counts[1]}, counts[2]});
    rounds = max(rounds, counts[2]);
  }

  // The stored impulses of the grains that leave stay in place until the step writes new ones.
  const MigrantCounts end = place_parties(arrivals, {store.size(), store.memories.size()});
  store.grains.resize(device_, end.grains);
  store.rows.resize(device_, end.grains);
  store.extents.resize(device_, end.grains);
  store.memories.resize(device_, end.memories);

  for (Index round = 0; round < rounds; ++round) {
    const MigrationRound out(leavers.parties, round);
    const MigrationRound in(arrivals, round);
    if (out.threads + in.threads == 0) continue;
    const Array<MigrantParcel> going(device_, out.parcels);
    const Array<MigrantParcel> coming(device_, in.parcels);
    for_each(device_, out.threads,
             PackMigrants{going.read(), leavers.grains.read(), leavers.memory_offsets.read(),
                          leavers.memories.read(), store.grains.read(), store.extents.read(),
                          store.memories.read(),
                          channel_->outbox(MigrantParcel::unit * out.routes.size)});
    channel_->start(out.routes, in.routes, MigrantParcel::unit);
    for_each(device_, in.threads,
             UnpackMigrants{coming.read(), channel_->finish(), store.grains.write(),
                            store.rows.write(), store.extents.write(), store.memories.write()});
  }
  store.remove(device_, leavers.grains);
}

}  // namespace scree
