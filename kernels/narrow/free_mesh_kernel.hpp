// The kernel for pairs in which at least one shape is a free mesh.
#pragma once

#include "kernels/narrow/bucket.hpp"
#include "kernels/narrow/meshes/free_mesh.hpp"

namespace scree {

struct CollideFreeMesh {
  NarrowInput input;
  BucketPairs bucket;

  SCREE_INLINE void operator()(Index i, WallQuery& query) const {
    const Colliders& colliders = input.colliders;
    PartPair& pair = bucket.begin(i);
    const PlacedPair parts = placed_pair(input, pair);
    const PlacedShape a = placed(*parts.a, parts.a->offset);
    const PlacedShape b = placed(*parts.b, parts.centre_b);
    const CollisionPair bodies = collision_pair(colliders, parts.ends);
    const Span<ContactPoint> found =
        bucket.pool.fill(pair, bucket.room, [&](ContactPoints& points) {
          collide_free_mesh(colliders.rules.periodicity, colliders.shared.geometry, a, b,
                            colliders.spheres[parts.ends.a].centre, bodies.travel(), parts.reach,
                            query, points);
        });
    for (Index k = 0; k < found.size; ++k) bucket.add(pair, bodies, found[k]);
  }

 private:
  [[nodiscard]] SCREE_INLINE PlacedShape placed(const PartFrame& part,
                                                const Vec3d& position) const {
    return {
        part.shape == no_index ? Shape{.radius = 1, .bound = 1} : shape_of(input.colliders, part),
        {position, part.orientation},
        part.scale};
  }
};

}  // namespace scree
