// What each bucket's kernel works on: its pairs of parts, and the storage for their contact points.
#pragma once

#include "kernels/device/atomic.hpp"
#include "kernels/narrow/part_pairs.hpp"

namespace scree {

/// The number of contact points that are reserved for each pair of a bucket.
SCREE_INLINE Index reserved_points_in(ShapeBucket bucket) {
  using enum ShapeBucket;
  if (bucket >= plane_wall) return bucket == plane_wall ? 4 : 8;
  return bucket == sphere_grain_and_named || bucket == boxes || bucket == convex ? 4 : 1;
}

/// Two parts, with positions relative to the centre of body a.
struct PlacedPair {
  Pair ends;
  const PartFrame* a;
  const PartFrame* b;
  Vec3d centre_b;  ///< the centre of part b; that of part a is `a->offset`
  double reach;
};

SCREE_INLINE PlacedPair placed_pair(const NarrowInput& input, const PartPair& pair) {
  const Pair ends = input.candidates[pair.candidate].pair;
  const PartFrame& a = input.frames.of(ends.a)[pair.part_a];
  const PartFrame& b = input.frames.of(ends.b)[pair.part_b];
  return {ends, &a, &b, input.offset(ends) + b.offset, input.reach(ends, a.turning, b.turning)};
}

/// The storage for the contact points of all pairs: first the points reserved for each pair, and
/// then an overflow area for the few pairs that have more.
struct PointPool {
  Span<ContactPoint> points;
  Index first_spare;
  Span<std::uint64_t> requested;  ///< one counter: the overflow points that have been requested

  /// Calls `find(ContactPoints&)` with the pair's reserved storage, and again with overflow storage
  /// if that was too small. If the pool is exhausted it returns no points, and the host repeats the
  /// stage with a larger pool.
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
  Index room;  ///< the points reserved for each pair
  PointPool pool;

  /// Resets pair i to its reserved storage and no points, and returns it.
  [[nodiscard]] SCREE_INLINE PartPair& begin(Index i) const {
    PartPair& pair = pairs[i];
    pair.first_point = first_point + i * room;
    pair.point_count = 0;
    return pair;
  }

  /// Adds a point to the pair if its gap may close in this step, and gives it its final feature id.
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

/// Runs a kernel that needs a workspace in device memory. A bounded number of threads, with one
/// workspace each, stride through the pairs.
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
