// Where the rows of a neighbour list lie in space, for a CPU that sweeps them tile by tile.
#pragma once

#include "kernels/detect/grid.hpp"

namespace scree {

/// The first generation's rows are in the order of their bins. Those up to the end of the fullest
/// level count as *sorted*. Any later row has a *home* in that level: the position that it would
/// take if it were sorted in.
class RowOrder {
 public:
  /// `first` has the bins of the first generation, or no levels if there is none; its arrays are
  /// read on the host. `drift` is the offset of the frame in which the rows were binned.
  RowOrder(const Grid& first, Span<const Sphere> spheres, const Vec3d& drift)
      : grid_(first), spheres_(spheres), drift_(drift) {
    Index most = 0;
    Index start = 0;
    for (Index i = 0; i < grid_.levels.size; ++i) {
      const Index end = grid_.directory.find(grid_.levels[i].last_key + 1);
      if (end - start > most) {
        most = end - start;
        fullest_ = grid_.levels[i];
        sorted_count_ = end;
      }
      start = end;
    }
  }

  [[nodiscard]] Index sorted_count() const { return sorted_count_; }

  /// The home of a row. It is below `sorted_count`, which must not be 0.
  [[nodiscard]] Index home_of(Index row) const {
    if (spheres_[row].is_vacant()) return 0;
    const Cell cell = grid_.frame.cell(fullest_, spheres_[row].centre - drift_);
    const Cell inside = lowest(highest(cell, fullest_.low), fullest_.high);
    return min(grid_.directory.find(fullest_.key(inside)), sorted_count_ - 1);
  }

 private:
  Grid grid_;
  Span<const Sphere> spheres_;
  Vec3d drift_;
  GridLevel fullest_;
  Index sorted_count_ = 0;
};

}  // namespace scree
