// The kernels of the buckets that have persistent manifolds.
#pragma once

#include "kernels/narrow/bucket.hpp"
#include "kernels/narrow/manifold_cache.hpp"
#include "kernels/narrow/pairs/box_pair.hpp"
#include "kernels/narrow/pairs/convex_pair.hpp"

namespace scree {

/// Finds a pair's points from the manifold of its key. On a cache miss, `compute(a, b, key,
/// manifold)` must set that manifold. Of two clumps, only the first parts use the cache.
template <class Compute>
SCREE_INLINE void collide_by_key(const NarrowInput& input, const BucketPairs& bucket,
                                 const ManifoldCache& cache, Index i, const Compute& compute) {
  PartPair& pair = bucket.begin(i);
  const PlacedPair parts = placed_pair(input, pair);
  const PartFrame& a = *parts.a;
  const PartFrame& b = *parts.b;
  const Pose pose{b.axes * (a.offset - parts.centre_b), inverse(b.orientation) * a.orientation};
  const CollisionPair bodies = collision_pair(input.colliders, parts.ends);
  const ManifoldKey key = manifold_key(a, b, pose, b.axes * bodies.travel(), parts.reach);

  const bool has_slot = pair.part_a + pair.part_b == 0;
  CachedManifold* const kept =
      cache.entry_of(has_slot ? input.candidates[pair.candidate].slot : no_index);
  KeyManifold unkept;
  KeyManifold& manifold = kept != nullptr ? kept->manifold : unkept;
  if (kept == nullptr || !(kept->key == key)) {
    if (kept != nullptr) kept->key = key;
    compute(a, b, key, manifold);
  }
  manifold.refresh(key, pose, b.axes, a.offset,
                   [&](const ContactPoint& point) { bucket.add(pair, bodies, point); });
}

struct CollideBoxes {
  NarrowInput input;
  BucketPairs bucket;
  ManifoldCache cache;

  SCREE_INLINE void operator()(Index i) const {
    const auto compute = [](const PartFrame& a, const PartFrame& b, const ManifoldKey& key,
                            KeyManifold& result) {
      BoxPair boxes{
          key.pose.position, axes_of(key.pose.orientation), a.half, b.half, a.bound, b.bound};
      // The pose is rounded, so a witness point need be no more exact than a manifold's other
      // points.
      const double bound = min(a.bound, b.bound);
      collide_boxes(boxes, key.travel, {manifold_grid * bound, edge_tolerance(bound)}, key.reach,
                    [&](const Manifold& found) { result.set(found, key); });
    };
    collide_by_key(input, bucket, cache, i, compute);
  }
};

/// Collides any two solids. If `list` is not empty, it takes only the bucket's pairs listed there.
struct CollideConvex {
  NarrowInput input;
  BucketPairs bucket;
  ManifoldCache cache;
  Span<const Index> list;

  SCREE_INLINE void operator()(Index i, ConvexWorkspace& work) const {
    const Colliders& colliders = input.colliders;
    const auto compute = [&](const PartFrame& a, const PartFrame& b, const ManifoldKey& key,
                             KeyManifold& result) {
      place_convex(colliders.shared.geometry, shape_of(colliders, a), a.scale, key.pose, work.a);
      place_convex(colliders.shared.geometry, shape_of(colliders, b), b.scale, {}, work.b);
      collide_convex(work, key.travel, key.reach);
      result.set(work.manifold, key);
    };
    collide_by_key(input, bucket, cache, list.size > 0 ? list[i] : i, compute);
  }
};

}  // namespace scree
