#include "kernels/detect/search.hpp"

#include "kernels/detect/pair_totals.hpp"
#include "kernels/device/primitives.hpp"
#include "kernels/failure.hpp"

namespace scree {

bool list_pairs(Device& device, const Rules& rules, const Array<Grid>& grids,
                const SphereRows& rows, Index first_row, std::uint64_t most, ListedPairs& pairs) {
  const Index count = rows.spheres.size() - first_row;
  // Indices must not overflow: each new row has `kept_partners` entries here, and a SIMD sweep
  // addresses rows in quarters of a Row.
  if (rows.spheres.size() > no_index / PairSearch::kept_partners)
    throw RunError("one rank has more grains than it can index; use more ranks");
  const PairSearch search{rules, grids.read(), rows.spheres.read(), rows.members.read(), first_row};
  Array<Index> sphere_offsets(device, count + 1);
  Array<Index> shape_offsets(device, count + 1);
  Array<Index> partners(device, count * PairSearch::kept_partners);
  for_each(device, count,
           CountPairs{search, sphere_offsets.write(), shape_offsets.write(), partners.write()});
  const auto [sphere_count, shape_count] =
      reduce(device, count, SumPairs{sphere_offsets.read(), shape_offsets.read()});
  if (pairs.of_spheres.size() + sphere_count > most || pairs.of_shapes.size() + shape_count > most)
    return false;

  const auto room_in = [&](Array<Pair>& list, Array<Index>& counts, std::uint64_t more) {
    counts_to_room(device, counts, static_cast<Index>(more));
    const Index first = list.size();
    list.resize(device, first + static_cast<Index>(more));
    return list.write().part(first, list.size() - first);
  };
  const Span<Pair> of_spheres = room_in(pairs.of_spheres, sphere_offsets, sphere_count);
  const Span<Pair> of_shapes = room_in(pairs.of_shapes, shape_offsets, shape_count);
  for_each(device, count,
           WritePairs{search, sphere_offsets.read(), shape_offsets.read(), partners.read(),
                      of_spheres, of_shapes});
  return true;
}

}  // namespace scree
