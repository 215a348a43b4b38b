// Grains reach their new owners whole, with the impulses that they remember.
#include "comm/migration.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace scree {
namespace {

/// Rank k owns x from k to k + 1.
Cuts unit_slabs(int ranks) {
  std::vector<Cut> cuts;
  for (int rank = 1; rank < ranks; ++rank) cuts.push_back({0, 1.0 * rank});
  return Cuts(cuts);
}

/// Each rank begins with `count` grains, and those of an even number are free to go to the rank
/// `owner_of_id(id)`. A grain remembers id mod 5 impulses, which name it.
void expect_migration(Backend backend, Index count, const std::function<int(BodyId)>& owner_of_id) {
  const Communicator ranks = Communicator::world();
  Device device(backend);
  Migrants initial;
  std::vector<Index> chosen;
  for (Index i = 0; i < count; ++i) {
    const BodyId id = BodyId{count} * ranks.rank() + i;
    initial.grains.push_back({.id = id, .anchor = {owner_of_id(id) + 0.5, 0, 0}});
    initial.cache_counts.push_back(id % 5);
    for (Index k = 0; k < id % 5; ++k)
      initial.cached_impulses.push_back({.other = id, .feature = k});
    if (id % 2 == 0) chosen.push_back(i);
  }
  GrainStore store(device, initial);
  Migration(device, ranks, Transport{}).migrate(unit_slabs(ranks.size()), {device, chosen}, store);

  std::vector<BodyId> expected;
  for (BodyId id = 0; id < BodyId{count} * ranks.size(); ++id) {
    if ((id % 2 == 0 ? owner_of_id(id) : static_cast<int>(id / count)) == ranks.rank())
      expected.push_back(id);
  }
  const std::vector<Extent> extents = store.extents.download();
  const std::vector<CachedImpulse> cached_impulses = store.cached_impulses.download();
  std::vector<BodyId> held;
  Index wrong = 0;
  for (const Grain& grain : store.grains.download()) {
    const Extent extent = extents[held.size()];
    wrong += extent.count == grain.id % 5 ? 0 : 1;
    for (Index k = 0; k < extent.count; ++k) {
      const CachedImpulse& cached = cached_impulses.at(extent.first + k);
      wrong += cached.other == grain.id && cached.feature == k ? 0 : 1;
    }
    held.push_back(grain.id);
  }
  std::ranges::sort(held);
  EXPECT_EQ(held, expected);
  EXPECT_EQ(wrong, 0U);
  EXPECT_EQ(store.rows.download(), std::vector<Index>(held.size(), no_index));
}

TEST(Migration, EveryRankSendsToEveryOther) {
  const int size = Communicator::world().size();
  for (const Backend backend : {Backend::cpu, Backend::gpu_schedule})
    expect_migration(backend, 101, [&](BodyId id) { return static_cast<int>(id / 2 % size); });
}

TEST(Migration, RanksMayNeedUnlikeNumbersOfRounds) {
  // Rank 0 sends three rounds to the last rank, and a lone grain to rank 1. The others send it one.
  constexpr Index count = 5 * Migration::leavers_a_round;
  const int last = Communicator::world().size() - 1;
  expect_migration(Backend::cpu, count, [&](BodyId id) {
    if (id < count) return id == 4 ? min(1, last) : last;
    return id % count == 2 ? 0 : static_cast<int>(id / count);
  });
}

TEST(SparseExchange, KeepsSuccessiveDeliveriesApart) {
  const Communicator ranks = Communicator::world();
  SparseExchange exchange(ranks);
  for (int turn = 0; turn < 200; ++turn) {
    const int sender = turn % ranks.size();
    const int receiver = turn / 3 % ranks.size();
    const std::array<Index, 3> counts{static_cast<Index>(turn), 1, 2};
    std::vector<CountMessage> count_messages;
    if (ranks.rank() == sender) count_messages.push_back({receiver, counts});
    const std::vector<CountMessage> told = exchange.deliver(count_messages);
    EXPECT_EQ(told.size(), ranks.rank() == receiver ? 1U : 0U);
    for (const CountMessage& message : told) {
      EXPECT_EQ(message.rank, sender);
      EXPECT_EQ(message.counts, counts);
    }
  }
}

TEST(SparseExchange, GathersFromFewRanksInTheirOrder) {
  const Communicator ranks = Communicator::world();
  std::vector<int> own;
  std::vector<int> all;
  for (int rank = 0; rank < ranks.size(); ++rank) {
    for (int k = 0; rank != 1 && k <= rank; ++k) {
      all.push_back(10 * rank + k);
      if (rank == ranks.rank()) own.push_back(all.back());
    }
  }
  EXPECT_EQ(gather_few(ranks, own, all.size()), all);
}

}  // namespace
}  // namespace scree
