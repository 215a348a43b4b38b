// Sorts a rank's spheres, ghosts too, into bins: count, scan, radix sort, write.
#pragma once

#include <vector>

#include "kernels/detect/grid.hpp"

namespace scree {

/// Who a sorted sphere is.
struct alignas(16) Member {
  static constexpr Index ghost = no_index;
  static constexpr Index image = no_index - 1;  ///< a ghost from beyond a periodic face

  BodyId id = 0;
  Index grain = ghost;  ///< its position in this rank's store, or one of those two
  float slack = 0;

  [[nodiscard]] SCREE_INLINE bool is_ghost() const { return grain >= image; }
  [[nodiscard]] SCREE_INLINE bool is_image() const { return grain == image; }
};

struct Bins {
  /// The search is quadratic in a bin's spheres, so with more than this it would seem to hang.
  static constexpr Index most_in_a_bin = 50'000;

  Array<Sphere> spheres;  ///< sorted
  Array<Member> members;
  Array<Index> places;   ///< where each of the unsorted spheres went
  bool crowded = false;  ///< if a bin holds too many; then the order is not the global one

  Array<GridLevel> levels;
  Array<std::uint64_t> keys;
  Array<Index> bucket_starts;
  Array<float> bubbles;
  Grid grid;  ///< views of the four arrays above
};

/// The frame for spheres whose reach, over all ranks, lies within `bounds` on each level in use.
GridFrame choose_frame(const Levels& levels, const std::vector<Box>& bounds, const Vec3d& origin);

/// The first `owned` spheres are this rank's. `bounds` holds the reach of all, level by level.
Bins sort_into_bins(Device& device, const Periodicity& periodicity, const Levels& levels,
                    const GridFrame& frame, const std::vector<Box>& bounds,
                    const Array<Sphere>& spheres, const Array<BodyId>& ids, Index owned);

/// The positions in the store of this rank's grains, in the sorted order.
Array<Index> owned_in_order(Device& device, const Array<Member>& members);

struct ListOwned {
  Span<const Member> members;
  Span<Index> flags;
  Span<Index> grains;

  SCREE_INLINE void operator()(Index i) const {
    flags[i] = members[i].is_ghost() ? 0 : 1;
    grains[i] = members[i].grain;
  }
};

struct CountIntoBins {
  Grid grid;
  Span<const Sphere> spheres;
  Span<std::uint64_t> keys;
  Span<Index> sources;
  Span<Index> bucket_counts;

  SCREE_INLINE void operator()(Index i) const {
    const GridLevel& level = grid.levels[grid.level_holding(spheres[i])];
    const std::uint64_t key = level.key(grid.frame.cell(level, spheres[i].centre));
    keys[i] = key;
    sources[i] = i;
    atomic_add(bucket_counts[static_cast<Index>(key >> grid.directory.shift)], 1);
  }
};

/// Writes each sphere to its place in its bin, which is the number that precede it there.
struct WriteBins {
  Periodicity periodicity;
  Grid grid;
  Span<const Index> sources;
  Span<const Sphere> unsorted;
  Span<const BodyId> ids;
  Index owned;
  Span<Sphere> spheres;
  BubbleColumns<float> bubbles;
  Span<Member> members;
  Span<Index> places;
  Span<Index> crowded;

  SCREE_INLINE void operator()(Index i) const {
    const Index source = sources[i];
    const Directory& directory = grid.directory;
    const Index first = directory.find(directory.keys[i]);
    const Index end = directory.find(directory.keys[i] + 1);
    Index place = first;
    if (end - first > Bins::most_in_a_bin) {
      atomic_max(crowded[0], 1);
      place = i;
    } else {
      for (Index j = first; j < end; ++j) place += precedes(sources[j], source) ? 1 : 0;
    }
    const Sphere sphere = unsorted[source];
    const Index stranger = periodicity.holds(sphere.centre) ? Member::ghost : Member::image;
    spheres[place] = sphere;
    bubbles.set(
        place, bubble_around(sphere.centre - grid.frame.origin, reach_of(sphere, grid.scale.step)));
    members[place] = {ids[source], source < owned ? source : stranger, sphere.slack};
    places[source] = place;
  }

  /// By id. A bin that is wider than the period may hold several images of one grain.
  [[nodiscard]] SCREE_INLINE bool precedes(Index i, Index j) const {
    if (i == j || ids[i] != ids[j]) return ids[i] < ids[j];
    const Vec3d way = unsorted[j].centre - unsorted[i].centre;
    return way.x != 0 ? way.x > 0 : (way.y != 0 ? way.y > 0 : way.z > 0);
  }
};

}  // namespace scree
