// Sorts spheres, ghosts too, into bins: count, scan, radix sort, write.
#pragma once

#include <vector>

#include "kernels/detect/grid.hpp"
#include "kernels/detect/member.hpp"

namespace scree {

/// Rows of the neighbour list: each sphere, and the grain that it stands for.
struct SphereRows {
  Array<Sphere> spheres;
  Array<Member> members;
};

/// The bins of a run of rows.
struct Bins {
  /// The search is quadratic in a bin's spheres, so with more than this it would seem to hang.
  static constexpr Index most_in_a_bin = 50'000;

  bool crowded = false;  ///< if a bin holds too many; then the order is not the global one

  Array<GridLevel> levels;
  Array<std::uint64_t> keys;
  Array<Index> bucket_starts;
  Array<float> bounds;
  Grid grid;  ///< views of the four arrays above

  /// Frees the keys once the pairs are listed, unless buckets span several bins and so need them.
  void drop_spare_keys() {
    if (grid.directory.shift > 0) return;
    keys = {};
    grid.directory.keys = {};
  }
};

/// The frame for spheres whose reach lies within `bounds` on each level in use.
GridFrame choose_frame(const Levels& levels, const std::vector<Box>& bounds, const Vec3d& origin);

/// Appends the `entrants` to the `rows` in the order of their bins, and writes the row of each to
/// `places`. `bounds` has a box around their reach for each level.
Bins sort_into_bins(Device& device, const Levels& levels, const GridFrame& frame,
                    const std::vector<Box>& bounds, const SphereRows& entrants, SphereRows& rows,
                    Array<Index>& places);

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

/// Writes each sphere to its row. Within a bin, spheres are ordered by `Member::precedes`.
struct WriteBins {
  Grid grid;
  Span<const Index> sources;
  Span<const Sphere> unsorted_spheres;
  Span<const Member> unsorted_members;
  Span<Sphere> spheres;
  Span<Member> members;
  BoundColumns<float> bounds;
  Span<Index> places;
  Span<Index> crowded;

  SCREE_INLINE void operator()(Index i) const {
    const Index source = sources[i];
    const Member member = unsorted_members[source];
    const Directory& directory = grid.directory;
    const Index first = directory.find(directory.keys[i]);
    const Index end = directory.find(directory.keys[i] + 1);
    Index place = first;
    if (end - first > Bins::most_in_a_bin) {
      atomic_max(crowded[0], 1);
      place = i;
    } else {
      for (Index j = first; j < end; ++j)
        place += unsorted_members[sources[j]].precedes(member) ? 1 : 0;
    }
    const Sphere sphere = unsorted_spheres[source];
    bounds.set(place, bounding_sphere(sphere.centre - grid.frame.origin,
                                      reach_of(sphere, grid.scale.step)));
    spheres[grid.first_row + place] = sphere;
    members[grid.first_row + place] = member;
    places[source] = grid.first_row + place;
  }
};

}  // namespace scree
