#include "kernels/sleep/frozen_impulses.hpp"

#include "kernels/device/primitives.hpp"

namespace scree {

void wake_all(Migrants& migrants, double kick) {
  for (Grain& grain : migrants.grains) grain.wake();
  for (CachedImpulse& cached : migrants.cached_impulses) set_frozen(cached, false, kick);
}

void freeze_and_thaw(Device& device, const SphereRows& rows, const ListedPairs& pairs, double kick,
                     GrainStore& store) {
  Flags is_live = Flags::zeros(device, store.cached_impulses.size());
  for (const Array<Pair>* list : {&pairs.of_spheres, &pairs.of_shapes}) {
    for_each(device, list->size(),
             FlagLiveImpulses{list->read(), rows.members.read(), store.extents.read(),
                              store.cached_impulses.read(), rows.spheres.read(), is_live.write()});
  }
  for_each(device, store.size(),
           FreezeImpulses{kick, store.grains.read(), store.extents.read(), is_live.read(),
                          store.cached_impulses.write()});
}

Array<FrozenImpulse> frozen_impulses_of(Device& device, const GrainStore& store) {
  Array<Index> firsts = Array<Index>::zeros(device, store.size() + 1);
  ListFrozenImpulses list{store.rows.read(), store.extents.read(), store.cached_impulses.read(),
                          firsts.write()};
  for_each(device, store.size(), list);
  Array<FrozenImpulse> frozen(device, counts_to_offsets(device, firsts));
  list.frozen = frozen.write();
  for_each(device, frozen.empty() ? 0 : store.size(), list);
  return frozen;
}

}  // namespace scree
