// The last stage of the narrow phase: the points of all buckets become contacts, in the order of
// the candidates.
#pragma once

#include "kernels/narrow/curvature.hpp"
#include "kernels/narrow/part_pairs.hpp"

namespace scree {

struct CountShapeContacts {
  Span<const Index> heads;
  Span<const PartPair> pairs;
  Span<Index> counts;

  SCREE_INLINE void operator()(Index i) const {
    Index count = 0;
    for (Index k = heads[i]; k != no_index; k = pairs[k].next) count += pairs[k].point_count;
    counts[i] = count;
  }
};

struct WriteShapeContacts {
  NarrowInput input;
  Span<const Index> heads;
  Span<const PartPair> pairs;
  Span<const ContactPoint> points;
  Span<const Index> first_contacts;
  Span<ShapeContact> contacts;

  SCREE_INLINE void operator()(Index i) const {
    Index place = first_contacts[i];
    if (place == first_contacts[i + 1]) return;
    const Colliders& colliders = input.colliders;
    const Pair ends = input.candidates[i].pair;
    const CollisionPair bodies = collision_pair(colliders, ends);
    // Two grains may meet through several periodic images, but their ids name only the nearest.
    const bool is_remembered =
        colliders.is_named(ends.b) ||
        is_within(bodies.b.centre, colliders.rules.periodicity.nearest_range());
    for (Index k = heads[i]; k != no_index; k = pairs[k].next) {
      const Span<const ContactPoint> own = points.part(pairs[k].first_point, pairs[k].point_count);
      for (Index which = 0; which < own.size; ++which, ++place) {
        contacts[place] = bodies.contact(own, which, colliders.rules.margin);
        if (!is_remembered) contacts[place].feature = 0;
      }
      if (!colliders.rules.has_elasticity) continue;
      set_hertz_radii(part_of(colliders, ends.a, pairs[k].part_a),
                      part_of(colliders, ends.b, pairs[k].part_b),
                      contacts.part(place - own.size, own.size));
    }
    if (!colliders.kind(ends.a).is_shaped()) centre_on_sphere(ends, bodies, contacts[place - 1]);
  }

  /// Two spheres take their normal from the moment at which they meet, so at the start of the step
  /// their points are not in line along it. If b is a sphere too, this moves its point onto its
  /// surface.
  SCREE_INLINE void centre_on_sphere(Pair ends, const CollisionPair& bodies,
                                     ShapeContact& contact) const {
    const Colliders& colliders = input.colliders;
    if (colliders.is_named(ends.b) ? !bodies.b.is_sphere : colliders.kind(ends.b).is_shaped())
      return;
    contact.arm_b = input.offset(ends) - bodies.b.centre + contact.normal * bodies.b.radius;
  }
};

}  // namespace scree
