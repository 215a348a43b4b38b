// The bins of all levels, and where the spheres of each bin are.
//
// Spheres are sorted by (level, x, y, z of their bin, id). The bins are the same on all ranks, so
// this is one global order, and it is the order of every sum in the solver. Only the packing of a
// bin into a key is local.
#pragma once

#include "kernels/detect/levels.hpp"

namespace scree {

using Cell = Vec3<std::int64_t>;

/// This rank's block of the bins of one level.
struct GridLevel {
  Index number = 0;
  double max_reach = 0;  ///< of its spheres: half the width of a bin
  double bins_per_metre = 0;
  Cell low;
  Cell high;  ///< inclusive
  std::uint64_t first_key = 0;
  int spread = 0;  ///< its keys are 2^spread apart, so that fewer bins share a bucket

  [[nodiscard]] SCREE_INLINE std::uint64_t key(const Cell& cell) const {
    const Cell size = high - low + Cell{1, 1, 1};
    const Cell at = cell - low;
    return first_key +
           (static_cast<std::uint64_t>((at.x * size.y + at.y) * size.z + at.z) << spread);
  }
};

/// What all ranks agree on.
struct GridFrame {
  Vec3d origin;
  /// Bins further out than this merge with the outermost, so that keys fit 64 bits. That takes a
  /// scene more than half a million bins across in all three directions, and only costs time.
  double limit = 0;

  [[nodiscard]] SCREE_INLINE Cell cell(const GridLevel& level, const Vec3d& point) const {
    const Vec3d at = (point - origin) * level.bins_per_metre;
    return {whole(at.x), whole(at.y), whole(at.z)};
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
  int shift = 0;                   ///< from key to bucket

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

  /// The spheres with these keys and those between, and perhaps a few on either side: to look at a
  /// few too many costs less than to bisect.
  [[nodiscard]] SCREE_INLINE Run around(std::uint64_t first_key, std::uint64_t last_key) const {
    constexpr Index few = 16;
    const Run buckets{starts[static_cast<Index>(first_key >> shift)],
                      starts[static_cast<Index>(last_key >> shift) + 1]};
    return buckets.end - buckets.first <= few ? buckets : Run{find(first_key), find(last_key + 1)};
  }
};

struct Grid {
  LevelScale scale;
  GridFrame frame;
  Span<const GridLevel> levels;  ///< those with spheres on this rank, finest first
  Directory directory;

  /// Where a sphere's level is in `levels`.
  [[nodiscard]] SCREE_INLINE Index level_holding(const Sphere& sphere) const {
    const Index number = scale.level_of(sphere);
    Index at = 0;
    while (levels[at].number != number) ++at;
    return at;
  }

  /// Calls `visit(j)`, with j ascending, for each sphere after the i-th that is near enough for
  /// their reaches to meet. So each pair comes up once, from its smaller or earlier sphere.
  template <class Visit>
  SCREE_INLINE void visit_later_neighbours(Span<const Sphere> spheres, Index i,
                                           Visit&& visit) const {
    const Vec3d centre = spheres[i].centre;
    const double reach = reach_of(spheres[i], scale.step);
    const std::uint64_t own_key = directory.keys[i];
    for (Index at = level_holding(spheres[i]); at < levels.size; ++at) {
      const GridLevel level = levels[at];
      const double range = reach + level.max_reach;
      const Box around = box_around(centre, range);
      const Cell low = highest(frame.cell(level, around.low), level.low);
      const Cell high = lowest(frame.cell(level, around.high), level.high);
      if (low.z > high.z) continue;
      for (std::int64_t x = low.x; x <= high.x; ++x) {
        for (std::int64_t y = low.y; y <= high.y; ++y) {
          const std::uint64_t first_key = level.key({x, y, low.z});
          const std::uint64_t last_key =
              first_key + (static_cast<std::uint64_t>(high.z - low.z) << level.spread);
          if (last_key < own_key) continue;
          const Directory::Run run = directory.around(first_key, last_key);
          visit_within(spheres, max(run.first, i + 1), run.end, centre, range, [&](Index j) {
            if (directory.keys[j] >= first_key && directory.keys[j] <= last_key) visit(j);
          });
        }
      }
    }
  }

 private:
  template <class Visit>
  SCREE_INLINE static void visit_within(Span<const Sphere> spheres, Index first, Index end,
                                        const Vec3d& centre, double range, const Visit& visit) {
    for (Index j = first; j < end; ++j) {
      const Vec3d offset = centre - spheres[j].centre;
      if (dot(offset, offset) <= range * range) visit(j);
    }
  }
};

}  // namespace scree
