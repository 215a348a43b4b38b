// Where the rows of a neighbour list lie in space, for a CPU that sweeps them tile by tile.
#pragma once

#include "kernels/detect/grid.hpp"

namespace scree {

/// The first rows, those of the finest level of the first generation, are in the order of their
/// bins. Any later row has a home among them: the place that it would take if it were sorted in.
struct RowOrder {
  Grid first;  ///< without levels if there are no rows
  Span<const Sphere> spheres;
  Vec3d drift;  ///< of the frame in which they were binned

  [[nodiscard]] Index sorted_count() const {
    return first.levels.size > 0 ? first.directory.find(first.levels[0].last_key + 1) : 0;
  }

  /// At most `sorted_count`.
  [[nodiscard]] Index home_of(Index row) const {
    if (spheres[row].is_vacant()) return 0;
    const GridLevel& level = first.levels[0];
    const Cell cell = first.frame.cell(level, spheres[row].centre - drift);
    return first.directory.find(level.key(lowest(highest(cell, level.low), level.high)));
  }
};

}  // namespace scree
