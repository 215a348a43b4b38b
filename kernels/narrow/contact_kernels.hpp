// The last stage of the narrow phase: the points of all buckets become contacts, in the order of
// the candidates.
#pragma once

#include "kernels/narrow/contact/from_points.hpp"
#include "kernels/narrow/contact/seams.hpp"
#include "kernels/narrow/part_pairs.hpp"

namespace scree {

/// The contact points that the buckets' kernels have found, as input to the two kernels below.
struct FoundPoints {
  NarrowInput input;
  Span<const Index> heads;
  Span<const PartPair> pairs;
  Span<const ContactPoint> points;

  [[nodiscard]] SCREE_INLINE PartContactWriter of(const CollisionPair& bodies,
                                                  const PartPair& pair) const {
    return {input.colliders, bodies, pair.part_a, pair.part_b,
            points.part(pair.first_point, pair.point_count)};
  }
};

struct CountShapeContacts : FoundPoints {
  Span<Index> counts;

  SCREE_INLINE void operator()(Index i) const {
    Index count = 0;
    for (Index k = heads[i]; k != no_index; k = pairs[k].next) {
      const PartPair& pair = pairs[k];
      count +=
          PartContactWriter::may_have_rim(input.colliders.rules, pair.point_count)
              ? of(collision_pair(input.colliders, input.candidates[i].pair), pair).contact_count()
              : pair.point_count;
    }
    counts[i] = count;
  }
};

struct WriteShapeContacts : FoundPoints {
  Span<const Index> first_contacts;
  Span<ShapeContact> contacts;

  SCREE_INLINE void operator()(Index i) const {
    Index place = first_contacts[i];
    if (place == first_contacts[i + 1]) return;
    const Colliders& colliders = input.colliders;
    const Pair ends = input.candidates[i].pair;
    const CollisionPair bodies = collision_pair(colliders, ends);
    for (Index k = heads[i]; k != no_index; k = pairs[k].next) {
      if (pairs[k].point_count > 0) place += of(bodies, pairs[k]).write(&contacts[place]);
    }
    if (bodies.a.is_sphere) centre_on_sphere(bodies, contacts[place - 1]);
    if (colliders.is_named(ends.b)) return;

    const Span<ShapeContact> own = contacts.part(first_contacts[i], place - first_contacts[i]);
    if (own.size > 1) SeamCloser{colliders, own}.close_seams();
    // Two grains may meet through several periodic images, but their ids identify only the nearest.
    // The contacts with other images get no feature id, and so no warm start.
    if (is_within(bodies.b.centre, colliders.rules.periodicity.nearest_range())) return;
    for (Index k = 0; k < own.size; ++k) own[k].feature = 0;
  }
};

/// Closes the seams among all of a grain's contacts with named shapes. Its candidates with named
/// shapes are consecutive, and the thread of the first does the work for all.
struct CloseNamedSeams {
  Colliders colliders;
  Span<const Candidate> candidates;
  Span<const Index> first_contacts;
  Span<ShapeContact> contacts;

  SCREE_INLINE void operator()(Index i) const {
    const Pair pair = candidates[i].pair;
    const auto is_alike = [&](Index k) {
      return candidates[k].pair.a == pair.a && colliders.is_named(candidates[k].pair.b);
    };
    if (!colliders.is_named(pair.b) || (i > 0 && is_alike(i - 1))) return;
    Index end = i + 1;
    while (end < candidates.size && is_alike(end)) ++end;
    const Index count = first_contacts[end] - first_contacts[i];
    if (count > 1) SeamCloser{colliders, contacts.part(first_contacts[i], count)}.close_seams();
  }
};

}  // namespace scree
