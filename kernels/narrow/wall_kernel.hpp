// The kernel of the buckets of a solid and a wall.
#pragma once

#include "kernels/narrow/bucket.hpp"
#include "kernels/narrow/walls/solid_and_wall.hpp"

namespace scree {

template <ShapeBucket kind>
struct CollideWithWall {
  NarrowInput input;
  BucketPairs bucket;

  SCREE_INLINE void operator()(Index i, WallQuery& query) const {
    const Colliders& colliders = input.colliders;
    PartPair& pair = bucket.begin(i);
    const PlacedPair parts = placed_pair(input, pair);
    const Shape& solid = shape_of(colliders, *parts.a);
    const SharedShape& wall = colliders.named(parts.ends.b);
    place_solid(colliders.shared.geometry, solid, parts.a->scale,
                {parts.a->offset, parts.a->orientation}, wall.pose.orientation, query);
    const CollisionPair bodies = collision_pair(colliders, parts.ends);
    const Span<ContactPoint> found =
        bucket.pool.fill(pair, bucket.room, [&](ContactPoints& points) {
          collide_passing_wall<kind>(colliders.rules.periodicity, colliders.shared.geometry, solid,
                                     wall, colliders.spheres[parts.ends.a].centre, bodies.travel(),
                                     parts.reach, query, points);
        });
    for (Index k = 0; k < found.size; ++k) bucket.add(pair, bodies, found[k]);
  }
};

}  // namespace scree
