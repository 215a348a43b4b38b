#include "kernels/bodies/grain_store.hpp"

#include "kernels/device/primitives.hpp"

namespace scree {

GrainStore::GrainStore(Device& device, const Travellers& initial) { admit(device, initial); }

Array<Index> GrainStore::select(Device& device, const Box& box, bool inside) const {
  Array<Index> flags(device, size() + 1);
  for_each(device, size(), FlagGrainsInBox{grains.read(), box, inside, flags.write()});
  return positions_of_ones(device, std::move(flags));
}

Travellers GrainStore::copy_out(Device& device, const Array<Index>& positions) const {
  Travellers travellers;
  travellers.grains = gathered(device, grains, positions).download();
  std::vector<Index> wanted;
  for (const Extent& extent : gathered(device, extents, positions).download()) {
    travellers.memory_counts.push_back(extent.count);
    for (Index i = 0; i < extent.count; ++i) wanted.push_back(extent.first + i);
  }
  travellers.memories = gathered(device, memories, Array<Index>(device, wanted)).download();
  return travellers;
}

void GrainStore::rearrange(Device& device, const Array<Index>& positions,
                           const Travellers& arrivals) {
  const auto arriving = static_cast<Index>(arrivals.grains.size());
  grains = gathered(device, grains, positions, arriving);
  extents = gathered(device, extents, positions, arriving);
  fill_last_places(device, arrivals);
}

void GrainStore::admit(Device& device, const Travellers& arrivals) {
  const auto arriving = static_cast<Index>(arrivals.grains.size());
  if (arriving == 0) return;
  grains = grains.extended(device, arriving);
  extents = extents.extended(device, arriving);
  fill_last_places(device, arrivals);
}

void GrainStore::fill_last_places(Device& device, const Travellers& arrivals) {
  std::vector<Extent> new_extents(arrivals.grains.size());
  Index first = memories.size();
  for (std::size_t i = 0; i < arrivals.memory_counts.size(); ++i) {
    new_extents[i] = {first, arrivals.memory_counts[i]};
    first += arrivals.memory_counts[i];
  }
  const Index staying = size() - static_cast<Index>(new_extents.size());
  grains.upload(staying, arrivals.grains);
  extents.upload(staying, new_extents);

  // The memories of those that left stay where they are until the step writes new ones.
  if (arrivals.memories.empty()) return;
  const Index old_size = memories.size();
  memories = memories.extended(device, first - old_size);
  memories.upload(old_size, arrivals.memories);
}

}  // namespace scree
