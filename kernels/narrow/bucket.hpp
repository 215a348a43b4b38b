// What the kernel of each bucket works with: its pairs of parts, and the room for their points.
#pragma once

#include "kernels/device/atomic.hpp"
#include "kernels/narrow/part_pairs.hpp"

namespace scree {

/// The points for which each pair of a bucket has room of its own.
SCREE_INLINE Index room_in(ShapeBucket bucket) {
  using enum ShapeBucket;
  if (bucket >= plane_wall) return bucket == plane_wall ? 4 : 8;
  return bucket == sphere_grain_and_named || bucket == boxes || bucket == convex ? 4 : 1;
}

/// Two parts, with positions relative to the centre of body a.
struct PlacedPair {
  Pair ends;
  const PartFrame* a;
  const PartFrame* b;
  Vec3d centre_b;  ///< that of part a is `a->offset`
  double reach;
};

SCREE_INLINE PlacedPair placed_pair(const NarrowInput& input, const PartPair& pair) {
  const Pair ends = input.candidates[pair.candidate].pair;
  const PartFrame& a = input.frames.of(ends.a)[pair.part_a];
  const PartFrame& b = input.frames.of(ends.b)[pair.part_b];
  return {ends, &a, &b, input.offset(ends) + b.offset, input.reach(ends, a.turning, b.turning)};
}

/// The contact points of all pairs: first the pairs' own room, and then a spare part for the few
/// that have more points than that.
struct PointPool {
  Span<ContactPoint> points;
  Index first_spare;
  Span<std::uint64_t> requested;  ///< one number: of the spare points

  /// Calls `find(ContactPoints&)` with the pair's own room, and again with more if that was too
  /// little. If the pool is used up it gives no points, and the host starts again with a larger
  /// one.
  template <class Find>
  SCREE_INLINE Span<ContactPoint> fill(PartPair& pair, Index room, const Find& find) const {
    while (true) {
      ContactPoints found{points.part(pair.first_point, room)};
      find(found);
      if (found.count <= room) return found.room.part(0, found.count);
      room = found.count;
      const std::uint64_t first = first_spare + atomic_add(requested[0], room);
      if (first + room > points.size) return {};
      pair.first_point = static_cast<Index>(first);
    }
  }
};

/// The pairs of one bucket.
struct BucketPairs {
  Span<PartPair> pairs;
  Index first_point;
  Index room;  ///< of each
  PointPool pool;

  /// A pair, given its own room and no points yet.
  [[nodiscard]] SCREE_INLINE PartPair& begin(Index i) const {
    PartPair& pair = pairs[i];
    pair.first_point = first_point + i * room;
    pair.point_count = 0;
    return pair;
  }

  /// Keeps a point of the pair's parts if it may close, and gives it its final feature.
  SCREE_INLINE void add(PartPair& pair, const CollisionPair& bodies,
                        const ContactPoint& point) const {
    if (!bodies.may_close(point)) return;
    const Index feature = part_feature(point.feature, pair.part_a, pair.part_b);
    pool.points[pair.first_point + pair.point_count++] = {point.normal, point.gap, point.point,
                                                          feature, point.triangle};
  }

  SCREE_INLINE void add(PartPair& pair, const CollisionPair& bodies,
                        const Separation& found) const {
    if (found.distance < infinity)
      add(pair, bodies, ContactPoint{found.normal, found.distance, found.point});
  }
};

/// Runs a kernel that needs a workspace in device memory. Each of a bounded number of threads has
/// one, and strides through the pairs.
template <class Kernel, class Workspace>
struct WithWorkspace {
  Kernel kernel;
  Index count;
  Span<Workspace> workspaces;

  SCREE_INLINE void operator()(Index thread) const {
    for (Index i = thread; i < count; i += workspaces.size) kernel(i, workspaces[thread]);
  }
};

}  // namespace scree
