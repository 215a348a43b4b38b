#include "kernels/sleep/frozen_impulses.hpp"

#include "kernels/device/primitives.hpp"

namespace scree {

void wake_all(Migrants& migrants, double kick) {
  for (Grain& grain : migrants.grains) grain.wake();
  for (Remembered& memory : migrants.memories) set_frozen(memory, false, kick);
}

void freeze_and_thaw(Device& device, const SphereRows& rows, const ListedPairs& pairs, double kick,
                     GrainStore& store) {
  Flags is_live = Flags::zeros(device, store.memories.size());
  for (const Array<Pair>* list : {&pairs.of_spheres, &pairs.of_shapes}) {
    for_each(device, list->size(),
             FlagLiveMemories{list->read(), rows.members.read(), store.extents.read(),
                              store.memories.read(), rows.spheres.read(), is_live.write()});
  }
  for_each(device, store.size(),
           FreezeMemories{kick, store.grains.read(), store.extents.read(), is_live.read(),
                          store.memories.write()});
}

Array<FrozenImpulse> frozen_impulses_of(Device& device, const GrainStore& store) {
  Array<Index> firsts = Array<Index>::zeros(device, store.size() + 1);
  ListFrozenImpulses list{store.rows.read(), store.extents.read(), store.memories.read(),
                          firsts.write()};
  for_each(device, store.size(), list);
  Array<FrozenImpulse> frozen(device, counts_to_offsets(device, firsts));
  list.frozen = frozen.write();
  for_each(device, frozen.empty() ? 0 : store.size(), list);
  return frozen;
}

}  // namespace scree
