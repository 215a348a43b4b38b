// Axes along which space repeats.
#pragma once

#include "kernels/math/box.hpp"

namespace scree {

/// Grains live in one cell, and meet each other's images in the cells around it.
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
  /// 0 along an axis that does not repeat.
  [[nodiscard]] SCREE_INLINE const Vec3d& period() const { return period_; }
  [[nodiscard]] SCREE_INLINE const Vec3d& low() const { return low_; }
  /// It is flat along an axis that does not repeat.
  [[nodiscard]] SCREE_INLINE Box cell() const { return {low_, low_ + period_}; }

  [[nodiscard]] SCREE_INLINE bool holds(const Vec3d& point) const {
    return is_within(point.x, 0) && is_within(point.y, 1) && is_within(point.z, 2);
  }

  /// The point's image in the cell. A NaN survives.
  [[nodiscard]] SCREE_INLINE Vec3d wrapped(const Vec3d& point) const {
    return on_each_axis(point, [&](double x, int axis) {
      if (is_within(x, axis)) return x;
      x -= std::floor((x - low_[axis]) / period_[axis]) * period_[axis];
      return is_within(x, axis) ? x : low_[axis];
    });
  }

  /// Of a point in the cell.
  [[nodiscard]] SCREE_INLINE Vec3d snapped(const Vec3d& point) const {
    return on_each_axis(
        point, [&](double x, int axis) { return std::floor(x / grid_[axis]) * grid_[axis]; });
  }

  /// The shortest offset between any images of two points that are `offset` apart.
  [[nodiscard]] SCREE_INLINE Vec3d shortest(const Vec3d& offset) const {
    return on_each_axis(offset, [&](double x, int axis) {
      return x - std::floor(x / period_[axis] + 0.5) * period_[axis];
    });
  }

  /// Two points that are nearer than this along each axis are each other's nearest images, beyond
  /// doubt.
  [[nodiscard]] SCREE_INLINE Vec3d nearest_range() const {
    return on_each_axis({infinity, infinity, infinity},
                        [&](double /*x*/, int axis) { return 0.499 * period_[axis]; });
  }

  /// A box whose images are all that matter within `reach` of a point. None is further off than a
  /// period, even if a fall has given a body a vast reach.
  [[nodiscard]] SCREE_INLINE Box near(const Vec3d& point, double reach) const {
    const Vec3d sideways = lowest(Vec3d{reach, reach, reach}, period_);
    return {point - sideways, point + sideways};
  }

  /// Calls `visit(shift)` for each shift by whole periods, none included, that may make `moved`
  /// meet `target`. Along the axes that repeat, both boxes are finite.
  template <class Visit>
  SCREE_INLINE void visit_shifts(const Box& moved, const Box& target, Visit&& visit) const {
    const Vec3d first = -whole_periods_in(moved.high - target.low);
    const Vec3d last = whole_periods_in(target.high - moved.low);
    for (auto x = static_cast<std::int64_t>(first.x); x <= last.x; ++x) {
      for (auto y = static_cast<std::int64_t>(first.y); y <= last.y; ++y) {
        for (auto z = static_cast<std::int64_t>(first.z); z <= last.z; ++z) {
          visit(Vec3d{x * period_.x, y * period_.y, z * period_.z});
        }
      }
    }
  }

  [[nodiscard]] SCREE_INLINE Vec3d whole_periods_in(const Vec3d& way) const {
    const auto count = [&](int axis) {
      return repeats(axis) ? std::floor(way[axis] / period_[axis]) : 0.0;
    };
    return {count(0), count(1), count(2)};
  }

 private:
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
};

}  // namespace scree
