// The cells by which grains fall asleep and wake. All ranks have the same grid.
#pragma once

#include "kernels/math/box.hpp"

namespace scree {

enum class CellStatus : std::uint8_t {
  awake,    ///< or empty
  listed,   ///< asleep, and in the neighbour list as the boundary of grains that are awake
  dormant,  ///< asleep, and left out of the step altogether
};

/// A regular grid, numbered with x running fastest. A grain belongs to the cell that holds its
/// centre.
struct SleepGrid {
  Vec3d low;
  Vec3d width;
  Vec3<int> counts;
  Vec3<int> wraps;  ///< 1 along an axis that repeats, whose period the grid then fills

  [[nodiscard]] SCREE_INLINE Index size() const { return counts.x * counts.y * counts.z; }
  [[nodiscard]] SCREE_INLINE double least_width() const {
    return min(width.x, min(width.y, width.z));
  }

  /// The cell that holds a point, or `no_index` outside the grid.
  [[nodiscard]] SCREE_INLINE Index cell_of(const Vec3d& point) const {
    Index cell = no_index;
    if (size() > 0) visit_in({point, point}, [&](Index found) { cell = found; });
    return cell;
  }

  [[nodiscard]] SCREE_INLINE Vec3d centre_of(Index cell) const {
    const Vec3<int> at = coordinates_of(cell);
    return low + scale(width, {at.x + 0.5, at.y + 0.5, at.z + 0.5});
  }

  /// Calls `visit(cell)` for those that the box meets, through periodic faces too.
  template <class Visit>
  SCREE_INLINE void visit_in(const Box& box, const Visit& visit) const {
    visit_between(coordinates_at(box.low), coordinates_at(box.high), visit);
  }

  /// Calls `visit(cell)` for each cell within `reach` cells of the given one along every axis.
  template <class Visit>
  SCREE_INLINE void visit_around(Index cell, int reach, const Visit& visit) const {
    const Vec3<int> corner{reach, reach, reach};
    visit_between(coordinates_of(cell) - corner, coordinates_of(cell) + corner, visit);
  }

 private:
  [[nodiscard]] SCREE_INLINE Vec3<int> coordinates_of(Index cell) const {
    const auto number = static_cast<int>(cell);
    return {number % counts.x, number / counts.x % counts.y, number / (counts.x * counts.y)};
  }

  [[nodiscard]] SCREE_INLINE Vec3<int> coordinates_at(const Vec3d& point) const {
    const auto along = [&](int axis) {
      const double cells = (point[axis] - low[axis]) / width[axis];
      constexpr int far = 1 << 24;  // a cast then rounds down
      return static_cast<int>(clamp(cells, -1.0 * far, 1.0 * far) + far) - far;
    };
    return {along(0), along(1), along(2)};
  }

  template <class Visit>
  SCREE_INLINE void visit_between(Vec3<int> first, Vec3<int> last, const Visit& visit) const {
    for (int axis = 0; axis < 3; ++axis) {
      const int count = counts[axis];
      if (wraps[axis] == 0) {
        first[axis] = max(first[axis], 0);
        last[axis] = min(last[axis], count - 1);
      } else {
        const int span = min(last[axis] - first[axis], count - 1);
        first[axis] = (first[axis] % count + count) % count;
        last[axis] = first[axis] + span;
      }
    }
    const auto wrapped = [](int at, int count) { return at < count ? at : at - count; };
    for (int z = first.z; z <= last.z; ++z) {
      for (int y = first.y; y <= last.y; ++y) {
        const int row = (wrapped(z, counts.z) * counts.y + wrapped(y, counts.y)) * counts.x;
        for (int x = first.x; x <= last.x; ++x)
          visit(static_cast<Index>(row + wrapped(x, counts.x)));
      }
    }
  }
};

}  // namespace scree
