#include "kernels/bodies/grain_store.hpp"

#include <algorithm>

#include "kernels/device/primitives.hpp"

namespace scree {

GrainStore::GrainStore(Device& device, const Migrants& initial) { admit(device, initial); }

std::vector<Index> GrainStore::anchored_outside(Device& device, const Array<Index>& chosen,
                                                const Box& box) const {
  Flags flags(device, chosen.size());
  for_each(device, chosen.size(),
           FlagAnchorsOutside{chosen.read(), grains.read(), box, flags.write()});
  return gathered(device, chosen, selected(device, flags)).download();
}

Migrants GrainStore::copy_out(Device& device, const Array<Index>& positions) const {
  Migrants migrants;
  migrants.grains = gathered(device, grains, positions).download();
  std::vector<Index> wanted;
  for (const Extent& extent : gathered(device, extents, positions).download()) {
    migrants.memory_counts.push_back(extent.count);
    for (Index i = 0; i < extent.count; ++i) wanted.push_back(extent.first + i);
  }
  migrants.memories = gathered(device, memories, Array<Index>(device, wanted)).download();
  return migrants;
}

void GrainStore::reorder(Device& device, const Array<Index>& positions) {
  grains = gathered(device, grains, positions);
  rows = gathered(device, rows, positions);
  extents = gathered(device, extents, positions);
  is_reordered = true;
}

void GrainStore::remove(Device& device, const std::vector<Index>& positions) {
  if (positions.empty()) return;
  const Index left = size() - static_cast<Index>(positions.size());
  const std::vector<Index> holes(positions.begin(), std::ranges::lower_bound(positions, left));
  std::vector<Index> fillers;
  for (Index i = left; i < size(); ++i) {
    if (!std::ranges::binary_search(positions, i)) fillers.push_back(i);
  }
  const Array<Index> from(device, fillers);
  const Array<Index> to(device, holes);
  for_each(device, to.size(),
           MoveInStore{from.read(), to.read(), grains.write(), rows.write(), extents.write()});
  grains.resize(device, left);
  rows.resize(device, left);
  extents.resize(device, left);
  is_reordered = true;
}

void GrainStore::admit(Device& device, const Migrants& arrivals) {
  if (arrivals.grains.empty()) return;
  const Index old_size = size();
  const Index new_size = old_size + static_cast<Index>(arrivals.grains.size());
  grains.resize(device, new_size);
  grains.upload(old_size, arrivals.grains);
  grow(device, rows, new_size, no_index);

  // The memories of those that left stay where they are until the step writes new ones.
  const Index old_end = memories.size();
  std::vector<Extent> new_extents(arrivals.grains.size());
  Index end = old_end;
  for (std::size_t i = 0; i < arrivals.memory_counts.size(); ++i) {
    new_extents[i] = {end, arrivals.memory_counts[i]};
    end += arrivals.memory_counts[i];
  }
  extents.resize(device, new_size);
  extents.upload(old_size, new_extents);
  memories.resize(device, end);
  memories.upload(old_end, arrivals.memories);
}

}  // namespace scree
