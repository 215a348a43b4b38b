// The kernels for pairs in which at least one shape is a sphere.
#pragma once

#include "kernels/narrow/bucket.hpp"
#include "kernels/narrow/sphere_contacts.hpp"

namespace scree {

/// Collides two grains without shapes, by the same `relative_path` as in a scene of plain spheres.
struct CollideSphereGrains {
  NarrowInput input;
  BucketPairs bucket;

  SCREE_INLINE void operator()(Index i) const {
    PartPair& pair = bucket.begin(i);
    const Colliders& colliders = input.colliders;
    const Pair ends = input.candidates[pair.candidate].pair;
    const Sphere& a = colliders.spheres[ends.a];
    const SeparatingPlane plane =
        relative_path(a, colliders.spheres[ends.b], colliders.rules.step).separation();
    const ContactPoint point{plane.normal, plane.gap, plane.normal * -a.radius, impulse_feature(0)};
    if (!collision_pair(colliders, ends).may_close(point)) return;
    bucket.pool.points[pair.first_point] = point;
    pair.point_count = 1;
  }
};

struct CollideSphereGrainAndNamed {
  NarrowInput input;
  BucketPairs bucket;

  SCREE_INLINE void operator()(Index i) const {
    PartPair& pair = bucket.begin(i);
    const Colliders& colliders = input.colliders;
    const Pair ends = input.candidates[pair.candidate].pair;
    const auto find = [&](ContactPoints& points) {
      collide_sphere_and_named(colliders.rules, colliders.shared, ends.b - colliders.spheres.size,
                               colliders.spheres[ends.a], points);
    };
    pair.point_count = bucket.pool.fill(pair, bucket.room, find).size;
  }
};

/// Two spheres of which at least one is a part of a shaped grain.
struct CollideSpheres {
  NarrowInput input;
  BucketPairs bucket;

  SCREE_INLINE void operator()(Index i) const {
    PartPair& pair = bucket.begin(i);
    const PlacedPair parts = placed_pair(input, pair);
    const CollisionPair bodies = collision_pair(input.colliders, parts.ends);
    Separation found = collide_spheres(parts.a->offset - parts.centre_b, parts.a->bound,
                                       parts.b->bound, bodies.travel(), parts.reach);
    found.point += parts.centre_b;
    bucket.add(pair, bodies, found);
  }
};

struct CollideSphereAndSolid {
  NarrowInput input;
  BucketPairs bucket;

  SCREE_INLINE void operator()(Index i) const {
    PartPair& pair = bucket.begin(i);
    const PlacedPair parts = placed_pair(input, pair);
    const CollisionPair bodies = collision_pair(input.colliders, parts.ends);
    const bool is_first = parts.a->type == ShapeType::sphere;
    const PartFrame& sphere = is_first ? *parts.a : *parts.b;
    const PartFrame& solid = is_first ? *parts.b : *parts.a;
    const Separation found = collide_sphere_and_solid(
        input.colliders.shared.geometry, is_first ? parts.a->offset : parts.centre_b, sphere.bound,
        shape_of(input.colliders, solid), solid.scale,
        {is_first ? parts.centre_b : parts.a->offset, solid.orientation},
        bodies.travel() * (is_first ? 1.0 : -1.0), parts.reach);
    bucket.add(pair, bodies, is_first ? found : swapped(found));
  }
};

}  // namespace scree
