// Contact reduction for walls, whose points each have their own normal.
//
// A `Point` has a `normal`, a `gap` and a `feature`, and `position_of(point)` says where it is on
// the solid, whose bounding radius is `bound`.
#pragma once

#include "kernels/narrow/mesh_search.hpp"
#include "kernels/narrow/pairs/reduction.hpp"

namespace scree {

/// Collects a wall's contact points, merges duplicates, and reduces the rest when it is full.
template <class Point, Index capacity>
struct WallPointBuffer {
  static_assert(capacity <= 32, "sets of points are the bits of a word");

  Index count = 0;
  bool is_of_free_mesh = false;  ///< a free mesh may have any number of corners near a plane
  Point points[capacity];

  /// Adds a point. Of two with nearly the same normal and position, the deeper one stays, with the
  /// feature id of the first. Returns whether the buffer is nearly full even after reduction, and
  /// must be emptied.
  template <class Position>
  SCREE_INLINE bool add(const Point& point, const Position& position_of, double bound) {
    constexpr double alike = 1e-3;
    for (Index i = 0; i < count; ++i) {
      Point& old = points[i];
      const Vec3d turn = point.normal - old.normal;
      if (dot(turn, turn) > square(alike)) continue;
      const Vec3d aside = tangential_part(position_of(point) - position_of(old), old.normal);
      if (dot(aside, aside) > square(alike * bound)) continue;
      if (point.gap < old.gap - tie_tolerance * bound) {
        const Index feature = old.feature;
        old = point;
        old.feature = feature;
      }
      return false;
    }
    points[count++] = point;
    if (count < capacity) return false;
    reduce_points(position_of, bound);
    return count > capacity * 3 / 4;
  }

  /// Of each group of points with nearly one normal, keeps four that span the deepest ones, which
  /// support the solid, and four that span all, which catch it if it tips. A free mesh keeps those
  /// of `first_to_touch`.
  template <class Position>
  SCREE_NOINLINE void reduce_points(const Position& position_of, double bound) {
    const double tolerance = depth_tolerance(bound);
    std::uint32_t seen = 0;
    std::uint32_t needed = 0;
    for (Index round = 0; round < count; ++round) {
      const Point* deepest = deepest_unseen(seen);
      if (deepest == nullptr) break;
      const std::uint32_t group = bent_slightly_from(deepest->normal) & ~seen;
      seen |= group;
      if (is_of_free_mesh) {
        needed |= first_to_touch(group, *deepest, position_of, tolerance);
        continue;
      }
      needed |= span_of(group, infinity, *deepest, position_of, tolerance) |
                span_of(group, deepest->gap + tolerance, *deepest, position_of, tolerance);
    }
    Index kept = 0;
    for (Index i = 0; i < count; ++i) {
      if ((needed >> i & 1U) != 0) points[kept++] = points[i];
    }
    count = kept;
  }

 private:
  /// The deepest point whose bit is not set in `seen`, or null if there is none.
  [[nodiscard]] SCREE_INLINE const Point* deepest_unseen(std::uint32_t seen) const {
    const Point* deepest = nullptr;
    for (Index i = 0; i < count; ++i) {
      const bool is_deeper = deepest == nullptr || points[i].gap < deepest->gap;
      if ((seen >> i & 1U) == 0 && is_deeper) deepest = &points[i];
    }
    return deepest;
  }

  [[nodiscard]] SCREE_INLINE std::uint32_t bent_slightly_from(const Vec3d& normal) const {
    std::uint32_t group = 0;
    for (Index i = 0; i < count; ++i) {
      const Vec3d turn = points[i].normal - normal;
      if (!(dot(turn, turn) > square(smooth_angle))) group |= 1U << i;
    }
    return group;
  }

  /// The points of the group that would be deepest if the body stayed level, or tilted in one of
  /// twelve directions, a little or by as much as a step allows.
  template <class Position>
  [[nodiscard]] SCREE_INLINE std::uint32_t first_to_touch(std::uint32_t group, const Point& deepest,
                                                          const Position& position_of,
                                                          double tolerance) const {
    if ((group & (group - 1)) == 0) return group;
    const auto lowest_after = [&](const Vec3d& tilt) {
      std::uint32_t mark = 0;
      double least = infinity;
      for (Index i = 0; i < count; ++i) {
        if ((group >> i & 1U) == 0) continue;
        // A later point must be clearly lower, or jitter would decide.
        const double gap = points[i].gap + dot(tilt, position_of(points[i]));
        if (gap >= least - tolerance) continue;
        least = gap;
        mark = 1U << i;
      }
      return mark;
    };
    std::uint32_t marks = lowest_after({});
    Vec3d way = across(deepest.normal);
    for (Index turn = 0; turn < 12; ++turn) {
      marks |= lowest_after(way * 0.02) | lowest_after(way * 0.1);
      way = way * root(0.75) + cross(deepest.normal, way) * 0.5;
    }
    return marks;
  }

  /// A mask of up to four points that span those of the group with gaps of at most `most`. One of
  /// them is as deep as `deepest`.
  template <class Position>
  [[nodiscard]] SCREE_INLINE std::uint32_t span_of(std::uint32_t group, double most,
                                                   const Point& deepest,
                                                   const Position& position_of,
                                                   double tolerance) const {
    PointNumber order[capacity] = {};
    Index size = 0;
    for (Index i = 0; i < count; ++i) {
      if ((group >> i & 1U) != 0 && points[i].gap <= most)
        order[size++] = static_cast<PointNumber>(i);
    }
    const Index chosen =
        choose_four(points, position_of, order, size, deepest.gap, deepest.normal, tolerance);
    std::uint32_t marks = 0;
    for (Index i = 0; i < chosen; ++i) marks |= 1U << order[i];
    return marks;
  }
};

}  // namespace scree
