// The mid phase: the pairs of parts that each candidate brings, culled and sorted into buckets.
//
// It is a counting sort. Each chunk of candidates counts its pairs for each bucket, a scan of the
// counts gives the places, and each chunk then writes its pairs there.
#pragma once

#include "kernels/math/total.hpp"
#include "kernels/narrow/part_frames.hpp"
#include "kernels/narrow/shape_buckets.hpp"
#include "kernels/narrow/walls/wall_bounds.hpp"

namespace scree {

/// One part of each body of a candidate.
struct PartPair {
  Index candidate;
  Index part_a;
  Index part_b;
  Index next;  ///< of the same candidate, or `no_index`
  /// Its contact points, which its bucket's kernel finds.
  Index first_point;
  Index point_count;
};

/// What all kernels of the narrow phase read.
struct NarrowInput {
  Colliders colliders;
  Span<const Candidate> candidates;
  PartFrames frames;  ///< empty if no grain is shaped

  /// From a's centre to b's, or to its named shape.
  [[nodiscard]] SCREE_INLINE Vec3d offset(Pair pair) const {
    const Vec3d& origin = colliders.spheres[pair.a].centre;
    if (!colliders.is_named(pair.b)) return colliders.spheres[pair.b].centre - origin;
    return offset_of(colliders.rules.periodicity, colliders.named(pair.b), origin);
  }

  /// The widest gap that could close in this step. The speeds are those that turning gives the
  /// outlines of grains.
  [[nodiscard]] SCREE_INLINE double reach(Pair pair, double a_turns, double b_turns) const {
    if (colliders.is_named(pair.b)) return collision_pair(colliders, pair).reach(a_turns);
    const Sphere& a = colliders.spheres[pair.a];
    const Sphere& b = colliders.spheres[pair.b];
    const double speed = length(to_double(a.velocity) - to_double(b.velocity));
    return double{a.slack} + b.slack + colliders.rules.step * (speed + a_turns + b_turns);
  }
};

/// Whether a plane along a face of either box leaves a gap of more than `reach`.
SCREE_INLINE bool are_boxes_apart(const PartFrame& a, const PartFrame& b, const Vec3d& offset,
                                  double reach) {
  const Tensor cosines{magnitudes(b.axes * a.axes.x), magnitudes(b.axes * a.axes.y),
                       magnitudes(b.axes * a.axes.z)};
  const Vec3d gaps = highest(magnitudes(a.axes * offset) - a.half - cosines * b.half,
                             magnitudes(b.axes * offset) - b.half - from_axes(cosines, a.half));
  return max(gaps.x, max(gaps.y, gaps.z)) > reach;
}

/// Whether a plane that is nearly the best one does. `offset` is that of their centres.
SCREE_INLINE bool are_ellipsoids_apart(const PartFrame& a, const PartFrame& b, const Vec3d& offset,
                                       double reach) {
  const Vec3d direction = (a.matrix.times(b.bound) + b.matrix.times(a.bound)).adjugate() * offset;
  return dot(direction, offset) - root(dot(a.matrix * direction, direction)) -
             root(dot(b.matrix * direction, direction)) >
         reach * length(direction);
}

/// Calls `visit(bucket, part_a, part_b)` for each pair of a candidate's parts that may be in reach.
template <class Visit>
SCREE_INLINE void visit_part_pairs(const NarrowInput& input, Pair pair, Visit&& visit) {
  const Colliders& colliders = input.colliders;
  const bool is_named = colliders.is_named(pair.b);
  const bool is_wall = is_named && !is_solid(colliders.named(pair.b).shape);
  const Sphere& grain = colliders.spheres[pair.a];
  const auto is_near_wall = [&](const Vec3d& offset, double reach) {
    const SharedShape& wall = colliders.named(pair.b);
    return may_be_within(colliders.rules.periodicity, colliders.shared.geometry, wall.shape,
                         wall.pose, grain.centre + offset, reach);
  };
  if (!colliders.kind(pair.a).is_shaped()) {
    if (is_named) {
      if (!is_wall || is_near_wall({}, grain.radius + input.reach(pair, 0, 0)))
        visit(ShapeBucket::sphere_grain_and_named, 0, 0);
      return;
    }
    if (!colliders.kind(pair.b).is_shaped()) return visit(ShapeBucket::sphere_grains, 0, 0);
  }

  const Span<const PartFrame> of_a = input.frames.of(pair.a);
  const Span<const PartFrame> of_b = input.frames.of(pair.b);
  const double reach = input.reach(pair, of_a[0].turning, of_b[0].turning);
  const Vec3d centres = input.offset(pair);
  const auto is_near = [&](ShapeBucket bucket, const PartFrame& a, const PartFrame& b) {
    if (is_wall) return is_near_wall(a.offset, a.bound + reach);
    const Vec3d offset = centres + b.offset - a.offset;
    const double most = reach + tie * (a.bound + b.bound);
    if (dot(offset, offset) > square(a.bound + b.bound + most)) return false;
    if (bucket == ShapeBucket::boxes) return !are_boxes_apart(a, b, offset, most);
    return bucket != ShapeBucket::ellipsoids || !are_ellipsoids_apart(a, b, offset, most);
  };
  for (Index i = 0; i < of_a.size; ++i) {
    for (Index j = 0; j < of_b.size; ++j) {
      const ShapeBucket bucket = bucket_of(of_a[i].type, of_b[j].type);
      if (is_near(bucket, of_a[i], of_b[j])) visit(bucket, i, j);
    }
  }
}

/// The candidates, divided among the threads of the counting sort.
struct CandidateChunks {
  Index size;
  Index count;

  /// Where a chunk's count for a bucket is, and after the scan its first pair.
  [[nodiscard]] SCREE_INLINE Index place(Index chunk, Index bucket) const {
    return bucket * count + chunk;
  }
};

// Between the two passes a candidate is known by its bucket, if its only pair is that of its first
// parts, or else by one of these.
inline constexpr Index without_pairs = no_index;
inline constexpr Index with_other_pairs = bucket_count;

struct CountPartPairs {
  NarrowInput input;
  CandidateChunks chunks;
  Span<Index> counts;
  Span<Index> heads;

  SCREE_INLINE void operator()(Index chunk) const {
    Index own[bucket_count] = {};
    const Index end = min((chunk + 1) * chunks.size, input.candidates.size);
    for (Index i = chunk * chunks.size; i < end; ++i) {
      Index head = without_pairs;
      visit_part_pairs(
          input, input.candidates[i].pair, [&](ShapeBucket bucket, Index part_a, Index part_b) {
            ++own[static_cast<Index>(bucket)];
            head = part_a + part_b == 0 ? static_cast<Index>(bucket) : with_other_pairs;
          });
      heads[i] = head;
    }
    for (Index bucket = 0; bucket < bucket_count; ++bucket)
      counts[chunks.place(chunk, bucket)] = own[bucket];
  }
};

/// In 64 bits, to see whether the scan would overflow.
struct SumPartPairs {
  using Result = Total;
  Span<const Index> counts;

  SCREE_INLINE Total operator()(Index i) const { return {counts[i]}; }
};

/// It leaves each candidate's first pair in `heads`.
struct WritePartPairs {
  NarrowInput input;
  CandidateChunks chunks;
  Span<const Index> firsts;
  Span<Index> heads;
  Span<PartPair> pairs;

  SCREE_INLINE void operator()(Index chunk) const {
    Index places[bucket_count];
    for (Index bucket = 0; bucket < bucket_count; ++bucket)
      places[bucket] = firsts[chunks.place(chunk, bucket)];
    const Index end = min((chunk + 1) * chunks.size, input.candidates.size);
    for (Index i = chunk * chunks.size; i < end; ++i) {
      Index* link = &heads[i];
      const auto add = [&](ShapeBucket bucket, Index part_a, Index part_b) {
        *link = places[static_cast<Index>(bucket)]++;
        PartPair& pair = pairs[*link];
        pair = {i, part_a, part_b, no_index, 0, 0};
        link = &pair.next;
      };
      if (heads[i] == with_other_pairs) {
        visit_part_pairs(input, input.candidates[i].pair, add);
      } else if (heads[i] != without_pairs) {
        add(static_cast<ShapeBucket>(heads[i]), 0, 0);
      }
    }
  }
};

/// Lists the first pair of each bucket, and then the end of the last.
struct ListBuckets {
  CandidateChunks chunks;
  Span<const Index> firsts;
  Span<Index> bucket_firsts;

  SCREE_INLINE void operator()(Index bucket) const {
    bucket_firsts[bucket] = firsts[chunks.place(0, bucket)];
  }
};

}  // namespace scree
