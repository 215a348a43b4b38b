// The bins of all levels, and where the spheres of each bin are.
//
// Spheres that are listed together are sorted by (level, x, y, z of their bin, id). The bins are
// the same on all ranks, so this is one global order. Only the packing of a bin into a key is
// local.
#pragma once

#include "kernels/detect/bounding_spheres.hpp"
#include "kernels/detect/levels.hpp"

namespace scree {

using Cell = Vec3<std::int64_t>;

/// This rank's block of the bins of one level.
struct GridLevel {
  Index number = 0;
  double max_reach = 0;  ///< of any of its spheres: half the width of a bin
  double bins_per_metre = 0;
  Cell low;
  Cell high;  ///< inclusive
  std::uint64_t first_key = 0;
  int spread = 0;  ///< its keys are 2^spread apart, so that fewer bins share a bucket
  std::uint64_t last_key = 0;
  Vec3<std::uint64_t> strides;  ///< the change of key for one bin along each axis

  [[nodiscard]] SCREE_INLINE std::uint64_t key(const Cell& cell) const {
    const auto at = [](std::int64_t bins) { return static_cast<std::uint64_t>(bins); };
    return first_key + at(cell.x - low.x) * strides.x + at(cell.y - low.y) * strides.y +
           at(cell.z - low.z) * strides.z;
  }
};

/// The origin and the order of axes of the bins. It is the same on all ranks.
struct GridFrame {
  Vec3d origin;
  /// Bins further out than this merge with the outermost, so that keys fit 64 bits. That takes a
  /// scene more than half a million bins across in all three directions, and only costs time.
  double limit = 0;
  /// The world axis that serves as a cell's x; the others follow cyclically. The fewer bins a slab
  /// across it has, the closer in memory are spheres that touch.
  Index first_axis = 0;

  [[nodiscard]] SCREE_INLINE Cell cell(const GridLevel& level, const Vec3d& point) const {
    const Vec3d at = (point - origin) * level.bins_per_metre;
    const Cell cell{whole(at.x), whole(at.y), whole(at.z)};
    if (first_axis == 0) return cell;
    return first_axis == 1 ? Cell{cell.y, cell.z, cell.x} : Cell{cell.z, cell.x, cell.y};
  }

 private:
  [[nodiscard]] SCREE_INLINE std::int64_t whole(double bins) const {
    const double bounded = clamp(bins, -limit, limit);
    const auto truncated = static_cast<std::int64_t>(bounded);
    return truncated - (bounded < static_cast<double>(truncated) ? 1 : 0);
  }
};

/// Finds spheres by key. It has at most four buckets a sphere, however large a volume they span:
/// in a dense bed a bucket is one bin, and otherwise many, which are searched by bisection.
struct Directory {
  Span<const std::uint64_t> keys;  ///< of the sorted spheres
  Span<const Index> starts;        ///< of each bucket
  int shift = 0;                   ///< bucket = key >> shift

  /// The first sphere whose key is not less than `key`.
  [[nodiscard]] SCREE_INLINE Index find(std::uint64_t key) const {
    const auto bucket = static_cast<Index>(key >> shift);
    Index low = starts[bucket];
    if (shift == 0) return low;
    for (Index high = starts[bucket + 1]; low < high;) {
      const Index middle = low + (high - low) / 2;
      if (keys[middle] < key) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  struct Run {
    Index first;
    Index end;
  };

  /// The spheres with keys from `first_key` to `last_key`, and perhaps a few on either side, since
  /// testing a few extra is cheaper than bisection.
  [[nodiscard]] SCREE_INLINE Run around(std::uint64_t first_key, std::uint64_t last_key) const {
    constexpr Index few = 16;
    const Run buckets{starts[static_cast<Index>(first_key >> shift)],
                      starts[static_cast<Index>(last_key >> shift) + 1]};
    return buckets.end - buckets.first <= few ? buckets : Run{find(first_key), find(last_key + 1)};
  }
};

/// A view of the multilevel bins of one generation, with the neighbour search.
struct Grid {
  LevelScale scale;
  GridFrame frame;
  Span<const GridLevel> levels;  ///< those with spheres on this rank, finest first
  Directory directory;
  BoundColumns<const float> bounds;
  Index first_row = 0;  ///< the row of its first sphere; it numbers them from 0

  /// Where a sphere's level is in `levels`.
  [[nodiscard]] SCREE_INLINE Index level_holding(const Sphere& sphere) const {
    if (levels.size == 1) return 0;
    const Index number = scale.level_of(sphere);
    Index at = 0;
    while (levels[at].number != number) ++at;
    return at;
  }

  /// Calls `visit(j)`, in ascending order, for each j > i whose reach may meet that of `sphere`,
  /// the i-th. So each pair is visited once, from its smaller or earlier sphere.
  template <class Visit>
  SCREE_INLINE void visit_later_neighbours(const Sphere& sphere, Index i,
                                           const Visit& visit) const {
    visit_in_runs(bounds[i], i + 1, visit, [&](const auto& look_at) {
      const std::uint64_t key = directory.keys[i];
      Index at = 0;
      while (levels[at].last_key < key) ++at;
      visit_own_level(levels[at], key, look_at);
      while (++at < levels.size) visit_level(levels[at], sphere, look_at);
    });
  }

  /// Calls `visit(j)` for every sphere whose reach may meet that of a `sphere` outside this grid.
  template <class Visit>
  SCREE_INLINE void visit_neighbours(const Sphere& sphere, const Visit& visit) const {
    const BoundingSphere<float> bound =
        bounding_sphere(sphere.centre - frame.origin, reach_of(sphere, scale.step));
    visit_in_runs(bound, 0, visit, [&](const auto& look_at) {
      for (Index at = 0; at < levels.size; ++at) visit_level(levels[at], sphere, look_at);
    });
  }

  /// A sphere that holds the reach of the j-th.
  [[nodiscard]] SCREE_INLINE Sphere bound_of(Index j) const {
    const BoundingSphere<float> bound = bounds[j];
    return {frame.origin + to_double(bound.centre), bound.radius};
  }

 private:
  /// Visits the spheres from `next` on whose bounds meet this one, in the ascending runs that
  /// `find_runs(look_at)` gives.
  template <class Visit, class FindRuns>
  SCREE_INLINE void visit_in_runs(const BoundingSphere<float>& bound, Index next,
                                  const Visit& visit, const FindRuns& find_runs) const {
    NearWindows windows;
    find_runs([&](const Directory::Run& run) {
      for (next = max(next, run.first); next < run.end;) {
        const Index count = min(run.end - next, Index{BoundColumns<float>::window});
        windows.add(next, bounds.near(bound, next, count));
        next += count;
        if (windows.is_full()) windows.drain(visit);
      }
    });
    windows.drain(visit);
  }

  /// Calls `visit(Run)` for the column of a bin and the four later columns beside it (a half
  /// stencil). At the edge of the block their keys alias other bins, which costs only extra tests.
  template <class Visit>
  SCREE_INLINE void visit_own_level(const GridLevel& level, std::uint64_t key,
                                    const Visit& visit) const {
    const Vec3<std::uint64_t> strides = level.strides;
    std::uint64_t middle = key;
    for (int column = 0; column < 5; ++column) {
      const std::uint64_t first = max(middle, key + strides.z) - strides.z;
      if (first > level.last_key) return;
      visit(directory.around(first, min(middle + strides.z, level.last_key)));
      middle += column == 1 ? strides.x - min(2 * strides.y, strides.x) : strides.y;
    }
  }

  /// Calls `visit(Run)` for each column of this level that the sphere can reach.
  template <class Visit>
  SCREE_INLINE void visit_level(const GridLevel& level, const Sphere& sphere,
                                const Visit& visit) const {
    const Box around = box_around(sphere.centre, reach_of(sphere, scale.step) + level.max_reach);
    const Cell low = highest(frame.cell(level, around.low), level.low);
    const Cell high = lowest(frame.cell(level, around.high), level.high);
    if (low.y > high.y || low.z > high.z) return;
    for (std::int64_t x = low.x; x <= high.x; ++x) {
      for (std::int64_t y = low.y; y <= high.y; ++y)
        visit(directory.around(level.key({x, y, low.z}), level.key({x, y, high.z})));
    }
  }
};

}  // namespace scree
