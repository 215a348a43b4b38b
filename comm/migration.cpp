#include "comm/migration.hpp"

#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/serialization/binary_object.hpp>
#include <map>
#include <sstream>

namespace scree {
namespace {

constexpr unsigned bare = boost::archive::no_header | boost::archive::no_codecvt;

/// Saves the items, or loads them onto the end of those that are there.
template <class Archive, class T>
void transfer(Archive& archive, std::vector<T>& items) {
  const std::size_t first = Archive::is_loading::value ? items.size() : 0;
  std::uint64_t count = items.size();
  archive& count;
  items.resize(first + count);
  if (count == 0) return;
  auto bytes = boost::serialization::make_binary_object(items.data() + first, sizeof(T) * count);
  archive& bytes;
}

template <class Archive>
void transfer(Archive& archive, Migrants& migrants) {
  transfer(archive, migrants.grains);
  transfer(archive, migrants.memory_counts);
  transfer(archive, migrants.memories);
}

std::map<int, Migrants> by_destination(const Migrants& leavers, const Cuts& cuts) {
  std::map<int, Migrants> parties;
  auto memory = leavers.memories.begin();
  for (std::size_t i = 0; i < leavers.grains.size(); ++i) {
    Migrants& party = parties[cuts.owner(leavers.grains[i].anchor)];
    const Index count = leavers.memory_counts[i];
    party.grains.push_back(leavers.grains[i]);
    party.memory_counts.push_back(count);
    party.memories.insert(party.memories.end(), memory, memory + count);
    memory += count;
  }
  return parties;
}

void swap_parties(const Communicator& ranks, std::map<int, Migrants>&& parties,
                  Migrants& arrivals) {
  std::vector<char> outgoing;
  std::vector<std::uint64_t> sizes(ranks.size());
  for (auto& [rank, party] : parties) {
    std::stringbuf message;
    boost::archive::binary_oarchive archive(message, bare);
    transfer(archive, party);
    const std::string_view bytes = message.view();
    outgoing.insert(outgoing.end(), bytes.begin(), bytes.end());
    sizes[rank] = bytes.size();
  }

  const std::vector<char> incoming = ranks.all_to_all(outgoing, sizes);
  std::stringbuf messages(std::string(incoming.begin(), incoming.end()));
  while (messages.in_avail() > 0) {
    boost::archive::binary_iarchive archive(messages, bare);
    transfer(archive, arrivals);
  }
}

}  // namespace

void migrate(Device& device, const Communicator& ranks, const Cuts& cuts,
             const Array<Index>& chosen, GrainStore& store) {
  if (ranks.size() == 1) return;
  const std::vector<Index> leavers = store.anchored_outside(device, chosen, cuts.box(ranks.rank()));
  // Packing takes several copies, so when new cuts move most of the grains they go in rounds.
  constexpr std::uint64_t leavers_a_round = 1U << 15U;
  const std::uint64_t rounds = (ranks.max(leavers.size()) + leavers_a_round - 1) / leavers_a_round;
  Migrants arrivals;
  for (std::uint64_t round = 0; round < rounds; ++round) {
    const auto bound = [&](std::uint64_t k) {
      return leavers.begin() + static_cast<std::ptrdiff_t>(leavers.size() * k / rounds);
    };
    const Array<Index> party(device, std::vector<Index>(bound(round), bound(round + 1)));
    swap_parties(ranks, by_destination(store.copy_out(device, party), cuts), arrivals);
  }
  store.remove(device, leavers);
  store.admit(device, arrivals);
}

}  // namespace scree
