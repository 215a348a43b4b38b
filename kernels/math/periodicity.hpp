// Periodic boundaries.
#pragma once

#include "kernels/math/box.hpp"
#include "kernels/math/triangular.hpp"

namespace scree {

/// The geometry of a cell that is periodic along all axes.
struct CellShape {
  Vec3d centre;
  Triangular3d edges;  ///< one edge a column: periods on the diagonal, and tilts above it

  [[nodiscard]] double volume() const {
    return edges.diagonal.x * edges.diagonal.y * edges.diagonal.z;
  }
};

/// Grains live in one cell, and meet each other's images in the cells around it. It is an upright
/// box even when it is sheared: the layers of cells then slide over each other by the tilts, as in
/// Lees and Edwards, "The computer study of transport processes under extreme conditions".
///
/// A contact across a face exists twice, once for each of its grains, and the two copies must be
/// exact opposites. So collision detection sees coordinates that are snapped to a grid so coarse
/// that adding periods to them, and subtracting them from each other, never rounds.
class Periodicity {
 public:
  /// How many cells away an image may be.
  static constexpr int furthest_image = 16;
  /// Spheres touch only their nearest images, if the period is more than this many diameters.
  static constexpr double least_diameters = 2.01;

  Periodicity() = default;
  /// A cell that is periodic along all axes. No tilt may be longer than its period.
  explicit Periodicity(const CellShape& shape) {
    const Vec3d half = shape.edges.diagonal / 2.0;
    for (int axis = 0; axis < 3; ++axis)
      repeat(axis, shape.centre[axis] - half[axis], shape.centre[axis] + half[axis]);
    const auto [xy, xz, yz] = shape.edges.above;
    const auto on_grid = [&](double x, int axis) {
      return std::floor(x / grid_[axis]) * grid_[axis];
    };
    tilts_ = {on_grid(xy, 0), on_grid(xz, 0), on_grid(yz, 1)};
  }

  void repeat(int axis, double low, double high) {
    const double extent =
        max(std::fabs(low), std::fabs(high)) + (furthest_image + 1) * (high - low);
    const double grid = std::ldexp(1.0, std::ilogb(extent) - 51);
    grid_[axis] = grid;
    low_[axis] = std::ceil(low / grid) * grid;
    period_[axis] = std::floor(high / grid) * grid - low_[axis];
  }

  [[nodiscard]] SCREE_INLINE bool repeats(int axis) const { return period_[axis] > 0; }
  [[nodiscard]] SCREE_INLINE bool repeats() const { return !(period_ == Vec3d{}); }
  /// The period along each axis, or 0 where the axis is not periodic.
  [[nodiscard]] SCREE_INLINE const Vec3d& period() const { return period_; }
  [[nodiscard]] SCREE_INLINE const Vec3d& low() const { return low_; }
  /// The cell's box, which has no thickness along an axis that is not periodic.
  [[nodiscard]] SCREE_INLINE Box cell() const { return {low_, low_ + period_}; }
  [[nodiscard]] SCREE_INLINE Triangular3d edges() const { return {period_, tilts_}; }
  [[nodiscard]] CellShape shape() const { return {low_ + period_ / 2.0, edges()}; }

  [[nodiscard]] SCREE_INLINE bool holds(const Vec3d& point) const {
    return is_within(point.x, 0) && is_within(point.y, 1) && is_within(point.z, 2);
  }

  /// The point's image in the cell. A NaN stays NaN.
  [[nodiscard]] SCREE_INLINE Vec3d wrapped(const Vec3d& point) const {
    const bool slides = is_tilted() && !holds(point);
    return on_each_axis(slides ? slid(point, low_) : point, [&](double x, int axis) {
      if (is_within(x, axis)) return x;
      x -= std::floor((x - low_[axis]) / period_[axis]) * period_[axis];
      return is_within(x, axis) ? x : low_[axis];
    });
  }

  /// A point of the cell, rounded down to the grid on which periodic shifts are exact.
  [[nodiscard]] SCREE_INLINE Vec3d snapped(const Vec3d& point) const {
    return on_each_axis(
        point, [&](double x, int axis) { return std::floor(x / grid_[axis]) * grid_[axis]; });
  }

  /// The minimum image of `offset`: the shortest offset between any images of its two points.
  [[nodiscard]] SCREE_INLINE Vec3d shortest(const Vec3d& offset) const {
    return on_each_axis(is_tilted() ? slid(offset, period_ * -0.5) : offset,
                        [&](double x, int axis) {
                          return x - std::floor(x / period_[axis] + 0.5) * period_[axis];
                        });
  }

  /// Just under half a period. Two points that are closer than this along each axis are certainly
  /// each other's minimum images.
  [[nodiscard]] SCREE_INLINE Vec3d nearest_range() const {
    return on_each_axis({infinity, infinity, infinity},
                        [&](double /*x*/, int axis) { return 0.499 * period_[axis]; });
  }

  /// The box within `reach` of a point, in which to look for periodic images. It extends by at most
  /// one period each way, even if a long fall has given a body a huge reach.
  [[nodiscard]] SCREE_INLINE Box near(const Vec3d& point, double reach) const {
    const Vec3d sideways = lowest(Vec3d{reach, reach, reach}, period_);
    return {point - sideways, point + sideways};
  }

  /// Calls `visit(shift)` for each shift by whole periods, including the zero shift, that may make
  /// `moved` meet `target`. Along the periodic axes, both boxes must be finite.
  template <class Visit>
  SCREE_INLINE void visit_shifts(const Box& moved, const Box& target, Visit&& visit) const {
    const Vec3d least = target.low - moved.high;
    const Vec3d most = target.high - moved.low;
    // `slide` is the shift along this axis that the tilts of the outer loops' axes have caused.
    const auto along = [&](int axis, double slide, const auto& then) SCREE_INLINE_LAMBDA {
      const double last = periods_in(most[axis] - slide, axis);
      for (auto n = static_cast<std::int64_t>(-periods_in(slide - least[axis], axis)); n <= last;
           ++n)
        then(static_cast<double>(n));
    };
    along(2, 0, [&](double z) SCREE_INLINE_LAMBDA {
      along(1, z * tilts_.z, [&](double y) SCREE_INLINE_LAMBDA {
        along(0, y * tilts_.x + z * tilts_.y, [&](double x) SCREE_INLINE_LAMBDA {
          visit(edges() * Vec3d{x, y, z});
        });
      });
    });
  }

  [[nodiscard]] SCREE_INLINE Vec3d whole_periods_in(const Vec3d& way) const {
    return {periods_in(way.x, 0), periods_in(way.y, 1), periods_in(way.z, 2)};
  }

  /// Expresses a shift from `visit_shifts` as a whole number of each of the cell's edges.
  [[nodiscard]] Vec3d edges_in(const Vec3d& shift) const {
    const double z = periods_in(shift.z + period_.z / 2, 2);
    const double y = periods_in(shift.y - z * tilts_.z + period_.y / 2, 1);
    return {periods_in(shift.x - y * tilts_.x - z * tilts_.y + period_.x / 2, 0), y, z};
  }

 private:
  [[nodiscard]] SCREE_INLINE bool is_tilted() const { return !(tilts_ == Vec3d{}); }
  [[nodiscard]] SCREE_INLINE double periods_in(double way, int axis) const {
    return repeats(axis) ? std::floor(way / period_[axis]) : 0.0;
  }

  /// Subtracts from a point the tilts of the layers between it and the cell that begins at `low`.
  [[nodiscard]] SCREE_INLINE Vec3d slid(const Vec3d& point, const Vec3d& low) const {
    const double z = periods_in(point.z - low.z, 2);
    const double y = periods_in(point.y - z * tilts_.z - low.y, 1);
    return point - Triangular3d{{}, tilts_} * Vec3d{0, y, z};
  }

  [[nodiscard]] SCREE_INLINE bool is_within(double x, int axis) const {
    return !repeats(axis) || !(x < low_[axis] || x >= low_[axis] + period_[axis]);
  }

  template <class Change>
  [[nodiscard]] SCREE_INLINE Vec3d on_each_axis(const Vec3d& point, const Change& change) const {
    return {repeats(0) ? change(point.x, 0) : point.x, repeats(1) ? change(point.y, 1) : point.y,
            repeats(2) ? change(point.z, 2) : point.z};
  }

  Vec3d low_;
  Vec3d period_;
  Vec3d grid_;
  Vec3d tilts_;  ///< the tilt factors xy, xz and yz
};

}  // namespace scree
