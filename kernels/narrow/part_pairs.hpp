// The mid phase: expands each candidate into pairs of parts, culls them, and sorts them into
// buckets.
//
// It is a counting sort. Each chunk of candidates counts its pairs for each bucket, a scan of the
// counts gives the offsets, and each chunk then writes its pairs there.
#pragma once

#include "kernels/narrow/part_frames.hpp"
#include "kernels/narrow/shape_buckets.hpp"
#include "kernels/narrow/walls/wall_bounds.hpp"

namespace scree {

/// One part of each body of a candidate.
struct PartPair {
  Index candidate;
  Index part_a;
  Index part_b;
  Index next;  ///< the next pair of the same candidate, or `no_index`
  /// The range of its contact points in the pool, which its bucket's kernel fills.
  Index first_point;
  Index point_count;
};

/// What all kernels of the narrow phase read.
struct NarrowInput {
  Colliders colliders;
  Span<const Candidate> candidates;
  PartFrames frames;  ///< empty if no grain is shaped

  /// The vector from a's centre to b's, or to b's origin if it is a named shape.
  [[nodiscard]] SCREE_INLINE Vec3d offset(Pair pair) const {
    const Vec3d& origin = colliders.spheres[pair.a].centre;
    if (!colliders.is_named(pair.b)) return colliders.spheres[pair.b].centre - origin;
    return offset_of(colliders.rules.periodicity, colliders.named(pair.b), origin);
  }

  /// The widest gap that could close in this step. `a_turns` and `b_turns` are the speeds of the
  /// grains' outlines due to rotation.
  [[nodiscard]] SCREE_INLINE double reach(Pair pair, double a_turns, double b_turns) const {
    if (colliders.is_named(pair.b)) return collision_pair(colliders, pair).reach(a_turns);
    const Sphere& a = colliders.spheres[pair.a];
    const Sphere& b = colliders.spheres[pair.b];
    const double speed = length(to_double(a.velocity) - to_double(b.velocity));
    return double{a.envelope} + b.envelope + colliders.rules.step * (speed + a_turns + b_turns);
  }
};

/// Whether one of the six face normals separates two boxes by more than `reach`.
SCREE_INLINE bool are_boxes_apart(const PartFrame& a, const PartFrame& b, const Vec3d& offset,
                                  double reach) {
  const Tensor cosines{magnitudes(b.axes * a.axes.x), magnitudes(b.axes * a.axes.y),
                       magnitudes(b.axes * a.axes.z)};
  const Vec3d gaps = highest(magnitudes(a.axes * offset) - a.half - cosines * b.half,
                             magnitudes(b.axes * offset) - b.half - from_axes(cosines, a.half));
  return max(gaps.x, max(gaps.y, gaps.z)) > reach;
}

/// Whether a guess at the best separating axis separates two ellipsoids by more than `reach`.
/// `offset` is the vector between their centres.
SCREE_INLINE bool are_ellipsoids_apart(const PartFrame& a, const PartFrame& b, const Vec3d& offset,
                                       double reach) {
  const Vec3d direction = (a.matrix.times(b.bound) + b.matrix.times(a.bound)).adjugate() * offset;
  return dot(direction, offset) - root(dot(a.matrix * direction, direction)) -
             root(dot(b.matrix * direction, direction)) >
         reach * length(direction);
}

/// A conservative cull, which is false only if two parts are further apart than `reach`. `offset`
/// is from the centre of part a to that of part b, and neither is a wall.
SCREE_INLINE bool may_be_in_reach(ShapeBucket bucket, const PartFrame& a, const PartFrame& b,
                                  const Vec3d& offset, double reach) {
  const double most = reach + tie_tolerance * (a.bound + b.bound);
  if (dot(offset, offset) > square(a.bound + b.bound + most)) return false;
  if (bucket == ShapeBucket::boxes) return !are_boxes_apart(a, b, offset, most);
  return bucket != ShapeBucket::ellipsoids || !are_ellipsoids_apart(a, b, offset, most);
}

/// As `visit_part_pairs`, for a grain and a named wall.
template <class Visit>
SCREE_INLINE void visit_parts_and_wall(const NarrowInput& input, Pair pair, Visit&& visit) {
  const Colliders& colliders = input.colliders;
  const Sphere& grain = colliders.spheres[pair.a];
  const SharedShape& wall = colliders.named(pair.b);
  const auto is_near = [&](const Vec3d& offset, double reach) {
    return may_be_within(colliders.rules.periodicity, colliders.shared.geometry, wall.shape,
                         wall.pose, grain.centre + offset, reach);
  };
  if (!colliders.kind(pair.a).is_shaped())
    return visit(is_near({}, grain.radius + input.reach(pair, 0, 0)),
                 ShapeBucket::sphere_grain_and_named, 0, 0);
  const Span<const PartFrame> parts = input.frames.of(pair.a);
  const double reach = input.reach(pair, parts[0].turning, 0);
  for (Index i = 0; i < parts.size; ++i)
    visit(is_near(parts[i].offset, parts[i].bound + reach),
          bucket_of(parts[i].type, wall.shape.type), i, 0);
}

/// Calls `visit(is_near, bucket, part_a, part_b)` for each pair of a candidate's parts. If
/// `is_near` is false, the pair is certainly out of reach. Such pairs are visited too, so that
/// counting needs no branch.
template <class Visit>
SCREE_INLINE void visit_part_pairs(const NarrowInput& input, Pair pair, Visit&& visit) {
  const Colliders& colliders = input.colliders;
  const Vec3d centres = input.offset(pair);
  // A body without a finite position touches nothing.
  if (!(dot(centres, centres) < infinity)) return;
  const bool is_named = colliders.is_named(pair.b);
  if (is_named && !is_compact(colliders.named(pair.b).shape))
    return visit_parts_and_wall(input, pair, visit);
  if (!colliders.kind(pair.a).is_shaped()) {
    if (is_named) return visit(true, ShapeBucket::sphere_grain_and_named, 0, 0);
    if (!colliders.kind(pair.b).is_shaped()) return visit(true, ShapeBucket::sphere_grains, 0, 0);
  }

  const Span<const PartFrame> of_a = input.frames.of(pair.a);
  const Span<const PartFrame> of_b = input.frames.of(pair.b);
  const double reach = input.reach(pair, of_a[0].turning, of_b[0].turning);
  const auto visit_pair = [&](Index i, Index j) __attribute__((always_inline)) {
    const PartFrame& a = of_a[i];
    const PartFrame& b = of_b[j];
    const ShapeBucket bucket =
        b.type == ShapeType::mesh ? ShapeBucket::free_mesh : bucket_of(a.type, b.type);
    visit(may_be_in_reach(bucket, a, b, centres + b.offset - a.offset, reach), bucket, i, j);
  };
  if (of_a.size == 1 && of_b.size == 1) return visit_pair(0, 0);
  for (Index i = 0; i < of_a.size; ++i) {
    for (Index j = 0; j < of_b.size; ++j) visit_pair(i, j);
  }
}

/// The candidates, divided among the threads of the counting sort.
struct CandidateChunks {
  Index size;
  Index count;

  /// The index of a chunk's count for a bucket, which the scan turns into the offset of its pairs.
  [[nodiscard]] SCREE_INLINE Index place(Index chunk, Index bucket) const {
    return bucket * count + chunk;
  }
};

// Between the counting and the writing pass, `heads` holds a code for each candidate: 1 + the
// bucket if its only near pair is that of its first parts, or else one of these.
inline constexpr Index without_pairs = 0;
inline constexpr Index with_other_pairs = bucket_count + 1;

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
      visit_part_pairs(input, input.candidates[i].pair,
                       [&](bool is_near, ShapeBucket bucket, Index part_a, Index part_b) {
                         const Index found = is_near ? 1 : 0;
                         own[static_cast<Index>(bucket)] += found;
                         head = max(head,
                                    found * (part_a + part_b == 0 ? 1 + static_cast<Index>(bucket)
                                                                  : with_other_pairs));
                       });
      heads[i] = head;
    }
    for (Index bucket = 0; bucket < bucket_count; ++bucket)
      counts[chunks.place(chunk, bucket)] = own[bucket];
  }
};

/// Writes the pairs in the order of the buckets, and leaves each candidate's first pair in `heads`.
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
      const Index head = heads[i];
      Index* link = &heads[i];
      *link = no_index;
      const auto add = [&](bool is_near, ShapeBucket bucket, Index part_a, Index part_b) {
        if (!is_near) return;
        *link = places[static_cast<Index>(bucket)]++;
        PartPair& pair = pairs[*link];
        pair = {i, part_a, part_b, no_index, 0, 0};
        link = &pair.next;
      };
      if (head == with_other_pairs) {
        visit_part_pairs(input, input.candidates[i].pair, add);
      } else if (head != without_pairs) {
        add(true, static_cast<ShapeBucket>(head - 1), 0, 0);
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
