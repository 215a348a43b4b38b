// Manifold reduction: choosing four of many points, in a way that jitter does not change.
#pragma once

#include "kernels/narrow/pairs/manifold.hpp"

namespace scree {

/// An index into a short list of points.
using PointNumber = std::uint8_t;

/// Moves an entry forward to `place`, and keeps the order of the others.
SCREE_INLINE void bring_forward(PointNumber* order, Index from, Index place) {
  const PointNumber entry = order[from];
  for (Index i = from; i > place; --i) order[i] = order[i - 1];
  order[place] = entry;
}

/// How much a point would add to the one, two or three that are chosen: a squared distance, or an
/// area. `chosen(i)` is the position of one of those.
template <class Chosen>
SCREE_INLINE double gain_of(const Vec3d& point, const Chosen& chosen, Index count,
                            const Vec3d& normal) {
  const auto area = [&](Index i, Index j, const Vec3d& third) {
    return dot(cross(chosen(j) - chosen(i), third - chosen(i)), normal);
  };
  if (count == 1) {
    const Vec3d aside = cross(point - chosen(0), normal);
    return dot(aside, aside);
  }
  if (count == 2) return std::fabs(area(0, 1, point));
  const double outwards = with_sign_of(area(0, 1, chosen(2)), -1);
  return max(outwards * area(0, 1, point),
             max(outwards * area(1, 2, point), outwards * area(2, 0, point)));
}

/// Chooses up to three entries that span the largest area with the first, moves them behind it, and
/// returns how many are chosen in all. Regular polygons are full of ties, so a later point must be
/// clearly better than an earlier one. `position_of(point)` gives a point's position.
template <class Point, class Position>
SCREE_NOINLINE Index choose_widest(const Point* points, const Position& position_of,
                                   PointNumber* order, Index count, const Vec3d& normal,
                                   double tolerance) {
  const auto position = [&](Index i) { return position_of(points[order[i]]); };
  for (Index chosen = 1; chosen < 4; ++chosen) {
    Index best = 0;
    double most = tolerance * (chosen == 1 ? tolerance : length(position(1) - position(0)));
    for (Index i = chosen; i < count; ++i) {
      const double gain = gain_of(position(i), position, chosen, normal);
      if (gain <= 1.013 * most) continue;
      most = gain;
      best = i;
    }
    if (best == 0) return chosen;
    bring_forward(order, best, chosen);
  }
  return 4;
}

/// `order` lists `count` of the points, at least one. Moves up to four entries to its front, and
/// returns how many: the first within `tolerance` of the `least` gap, and those that span the
/// largest area with it.
template <class Point, class Position>
SCREE_INLINE Index choose_four(const Point* points, const Position& position_of, PointNumber* order,
                               Index count, double least, const Vec3d& normal, double tolerance) {
  Index first = 0;
  while (first + 1 < count && points[order[first]].gap > least + tolerance) ++first;
  bring_forward(order, first, 0);
  return count <= 4 ? count : choose_widest(points, position_of, order, count, normal, tolerance);
}

struct StoredPosition {
  template <class Point>
  SCREE_INLINE const Vec3d& operator()(const Point& point) const {
    return point.point;
  }
};

/// Makes a manifold of the points within `reach`. Its least gap is the distance of `deepest`, which
/// must be within `reach` too. The buffer's contents are overwritten.
template <Index capacity>
SCREE_INLINE void reduce_to_four(PointBuffer<capacity>& buffer, const Separation& deepest,
                                 double reach, double tolerance, Manifold& manifold) {
  ManifoldPoint* points = buffer.points;
  PointNumber order[capacity];
  Index count = 0;
  Index lowest = 0;
  for (Index i = 0; i < buffer.count; ++i) {
    double& gap = points[i].gap;
    // A point that is clearly deeper than the deepest lies beside a steep face, not on it.
    if (!(gap <= reach) || gap < deepest.distance - 10 * tolerance) continue;
    gap = max(gap, deepest.distance);
    if (count == 0 || gap < points[lowest].gap) lowest = i;
    order[count++] = static_cast<PointNumber>(i);
  }
  if (count > 0 && points[lowest].gap <= deepest.distance + tolerance) {
    points[lowest].gap = deepest.distance;
  } else {
    lowest = min(buffer.count, capacity - 1);
    if (count > 0 && order[count - 1] == lowest) --count;
    points[lowest] = {deepest.point, deepest.distance};
    order[count++] = static_cast<PointNumber>(lowest);
  }
  manifold.normal = deepest.normal;
  manifold.distance = deepest.distance;
  manifold.count = choose_four(points, StoredPosition{}, order, count, deepest.distance,
                               deepest.normal, tolerance);
  double least = infinity;
  for (Index i = 0; i < manifold.count; ++i) {
    manifold.points[i] = points[order[i]];
    least = min(least, manifold.points[i].gap);
  }
  if (least > deepest.distance) manifold.points[0].gap = deepest.distance;
}

}  // namespace scree
