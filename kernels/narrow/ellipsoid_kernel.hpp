// The kernel of the bucket of two ellipsoids.
#pragma once

#include "kernels/narrow/bucket.hpp"

namespace scree {

/// Collides pairs of ellipsoids in three stages: placing, Newton's method and `finish`. A GPU gives
/// each pair a thread. A CPU runs Newton's method on several pairs at once, in SIMD lanes.
struct CollideEllipsoids {
  NarrowInput input;
  BucketPairs bucket;
  /// Pairs that overlap too deeply for Newton's method are listed here, for `CollideConvex`.
  Span<Index> deep;
  Span<std::uint64_t> deep_count;

  SCREE_INLINE void operator()(Index i) const {
    const PlacedPair parts = placed_pair(input, bucket.pairs[i]);
    const EllipsoidSlab<double> slab = approach_normal(ellipsoids_of(parts));
    finish(i, parts, {slab.normal, slab.distance, -slab.on_a}, dot(slab.residual, slab.residual));
  }

  SCREE_INLINE static EllipsoidPair<double> ellipsoids_of(const PlacedPair& parts) {
    return {parts.a->matrix, parts.b->matrix, parts.a->offset - parts.centre_b,
            parts.a->margin + parts.b->margin, parts.a->bound + parts.b->bound};
  }

  /// Writes the contact point of pair i, or lists the pair as deep. `found` is the result of
  /// `approach_normal`, with its point relative to the centre of part a.
  SCREE_INLINE void finish(Index i, const PlacedPair& parts, Separation found,
                           double squared_residual) const {
    PartPair& pair = bucket.begin(i);
    if (found.distance > parts.reach) return;
    const CollisionPair bodies = collision_pair(input.colliders, parts.ends);
    const PassingMotion motion{bodies.travel(), min(parts.a->bound, parts.b->bound),
                               parts.a->margin + parts.b->margin};
    const bool is_converged = has_converged(squared_residual, motion.bound);
    const bool is_final = is_converged && found.distance > -motion.roundness &&
                          !may_gain_later(motion, found.normal, found.distance);
    if (!is_final &&
        !collide_ellipsoids(ellipsoids_of(parts), is_converged, motion, parts.reach, found)) {
      deep[static_cast<Index>(atomic_add(deep_count[0], 1))] = i;
      return;
    }
    found.point += parts.a->offset;
    bucket.add(pair, bodies, found);
  }
};

/// Runs the kernel for the pairs [first, last) on the host, in SIMD batches.
void collide_ellipsoid_batches(const CollideEllipsoids& kernel, Index first, Index last);

}  // namespace scree
