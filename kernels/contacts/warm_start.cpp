#include "kernels/contacts/warm_start.hpp"

namespace scree {

void cache_impulses(Device& device, const ContactView& contacts, Span<const Index> shape_numbers,
                    LeavingPairs leaving, Span<const FrozenImpulse> frozen, Array<Index>& offsets,
                    GrainStore& store) {
  const Index first = leaving == LeavingPairs::none ? contacts.active.size : 0;
  const Index count =
      contacts.grain_contacts - first + (leaving == LeavingPairs::all ? frozen.size : 0);
  if (count == 0) {
    store.cached_impulses.resize(device, 0);
    return store.extents.clear();
  }
  offsets.reset_to_zeros(device, store.size() + 1);
  Array<std::uint8_t> vacant(device,
                             leaving == LeavingPairs::of_vacant_rows ? contacts.spheres.size : 0);
  for_each(device, vacant.size(), FlagVacantRows{contacts.spheres, vacant.write()});
  CacheImpulses remember{contacts,        shape_numbers,        frozen, first, vacant.read(),
                         offsets.write(), store.extents.write()};
  for_each(device, count, remember);
  // A step that keeps its list caches few entries, so allocate for the worst case: an impulse and a
  // torque at each end.
  store.cached_impulses.reset(device, leaving == LeavingPairs::none
                                          ? counts_to_room(device, offsets, 4 * count)
                                          : counts_to_offsets(device, offsets));
  for_each(device, store.size(), ReserveCacheEntries{offsets.read(), store.extents.write()});
  remember.cached_impulses = store.cached_impulses.write();
  for_each(device, store.cached_impulses.empty() ? 0 : count, remember);
}

}  // namespace scree
