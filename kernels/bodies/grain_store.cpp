#include "kernels/bodies/grain_store.hpp"

#include "kernels/bodies/removal.hpp"
#include "kernels/device/primitives.hpp"

namespace scree {

GrainStore::GrainStore(Device& device, const Migrants& initial) { admit(device, initial); }

Migrants GrainStore::copy_out(Device& device, const Array<Index>& positions) const {
  Migrants migrants;
  migrants.grains = gathered(device, grains, positions).download();
  std::vector<Index> wanted;
  for (const Extent& extent : gathered(device, extents, positions).download()) {
    migrants.cache_counts.push_back(extent.count);
    for (Index i = 0; i < extent.count; ++i) wanted.push_back(extent.first + i);
  }
  migrants.cached_impulses =
      gathered(device, cached_impulses, Array<Index>(device, wanted)).download();
  return migrants;
}

Migrants GrainStore::copy_out(Device& device, Index first, Index most) const {
  Array<Index> positions(device, min(size() - min(first, size()), most));
  for_each(device, positions.size(), FillSequence{first, positions.write()});
  return copy_out(device, positions);
}

void GrainStore::reorder(Device& device, const Array<Index>& positions) {
  grains = gathered(device, grains, positions);
  rows = gathered(device, rows, positions);
  extents = gathered(device, extents, positions);
  is_reordered = true;
}

void GrainStore::remove(Device& device, const Array<Index>& positions) {
  const Index count = positions.size();
  if (count == 0) return;
  const Index left = size() - count;
  Flags is_gone = Flags::zeros(device, count);
  Array<Index> holes(device, count);
  Array<Index> counts = Array<Index>::zeros(device, 2);
  for_each(
      device, count,
      FindHoles{positions.read(), left, is_gone.write(), holes.write(), counts.write().part(0, 1)});
  for_each(device, count,
           FillHoles{left, is_gone.read(), holes.read(), counts.write().part(1, 1), grains.write(),
                     rows.write(), extents.write()});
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

  // The cached impulses of departed grains stay in place until the step rewrites the cache.
  const Index old_end = cached_impulses.size();
  std::vector<Extent> new_extents(arrivals.grains.size());
  Index end = old_end;
  for (std::size_t i = 0; i < arrivals.cache_counts.size(); ++i) {
    new_extents[i] = {end, arrivals.cache_counts[i]};
    end += arrivals.cache_counts[i];
  }
  extents.resize(device, new_size);
  extents.upload(old_size, new_extents);
  cached_impulses.resize(device, end);
  cached_impulses.upload(old_end, arrivals.cached_impulses);
}

}  // namespace scree
