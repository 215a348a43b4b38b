#include "kernels/detect/search.hpp"

#include "kernels/device/primitives.hpp"

namespace scree {
namespace {

/// Writes the contacts between named bodies into the room at the end of the lists.
void append_shared_pairs(Device& device, const std::vector<TouchPair>& shared_pairs,
                         Index shared_count, Contacts& contacts) {
  const auto first_touch = static_cast<Index>(contacts.touches.size() - 2 * shared_pairs.size());
  std::vector<Pair> pairs;
  std::vector<Touch> touches;
  std::vector<Index> degrees(shared_count);
  for (const TouchPair& pair : shared_pairs) {
    const Index row = contacts.sphere_count() + first_touch + static_cast<Index>(touches.size());
    pairs.push_back({row, row + 1});
    for (const Touch& touch : {pair.a, pair.b}) {
      touches.push_back(touch);
      ++degrees[touch.body];
    }
    contacts.max_overlap = max(-pair.a.separation.gap, contacts.max_overlap);
  }
  contacts.pairs.upload(contacts.grain_pair_count, pairs);
  contacts.touches.upload(first_touch, touches);
  contacts.shared_degrees = Array<Index>(device, degrees);
}

}  // namespace

std::optional<Contacts> find_contacts(Device& device, const Rules& rules, Bins& bins,
                                      const SharedBodies& shared,
                                      const std::vector<TouchPair>& shared_pairs, Zone zone,
                                      std::uint64_t most) {
  if (bins.crowded) return {};
  const Index count = bins.spheres.size();
  const Search search{rules, bins.grid, bins.spheres.read(), bins.members.read(), shared};
  Contacts contacts;
  contacts.spheres = std::move(bins.spheres);
  contacts.members = std::move(bins.members);

  contacts.first_pairs = Array<Index>(device, count + 1);
  Array<Index> first_touches(device, count + 1);
  Array<Index> partners(device, count * Search::kept_partners);
  for_each(
      device, count,
      CountContacts{search, contacts.first_pairs.write(), first_touches.write(), partners.write()});
  if (reduce(device, count, TotalContacts{contacts.first_pairs.read()}).value > most) return {};

  const auto shared_count = static_cast<Index>(shared_pairs.size());
  contacts.grain_pair_count = counts_to_offsets(device, contacts.first_pairs);
  contacts.pairs = Array<Pair>(device, contacts.grain_pair_count + shared_count);
  contacts.touches =
      Array<Touch>(device, counts_to_offsets(device, first_touches) + 2 * shared_count);
  contacts.degrees = Array<Index>::zeros(device, count);
  contacts.bearings = Array<Bearings>::zeros(device, count);
  contacts.zones = Array<Zone>(device, count);
  contacts.has_interior = zone == Zone::interior;
  append_shared_pairs(device, shared_pairs, shared.bodies.size, contacts);

  Array<std::uint64_t> overlap_bits = Array<std::uint64_t>::zeros(device, 1);
  for_each(device, count,
           WriteContacts{.search = search,
                         .first_pairs = contacts.first_pairs.read(),
                         .first_touches = first_touches.read(),
                         .partners = partners.read(),
                         .zone = zone,
                         .pairs = contacts.pairs.write(),
                         .touches = contacts.touches.write(),
                         .degrees = contacts.degrees.write(),
                         .bearings = contacts.bearings.write(),
                         .shared_degrees = contacts.shared_degrees.write(),
                         .zones = contacts.zones.write(),
                         .overlap_bits = overlap_bits.write()});
  contacts.max_overlap = max(bits_as<double>(overlap_bits.download_last()), contacts.max_overlap);

  const Span<const Pair> pairs = contacts.pairs.read();
  contacts.counted = reduce(device, pairs.size, CountFirstCopies{search.members, pairs}).value;
  if (rules.periodicity.repeats()) {
    contacts.distant = Array<bool>(device, pairs.size);
    for_each(device, pairs.size,
             FlagDistantPairs{rules.periodicity, search.spheres, pairs, contacts.distant.write()});
  }
  return contacts;
}

void find_crowdings(Device& device, Contacts& contacts) {
  contacts.crowdings = Array<float>(device, contacts.sphere_count());
  for_each(
      device, contacts.sphere_count(),
      FindCrowdings{contacts.bearings.read(), contacts.degrees.read(), contacts.crowdings.write()});
  contacts.bearings = {};
}

void put_on_border(Device& device, const Array<Index>& positions, Array<Zone>& zones) {
  for_each(device, positions.size(), PutOnBorder{positions.read(), zones.write()});
}

}  // namespace scree
