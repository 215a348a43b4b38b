// Turns the points of two parts into contacts, for grains and named bodies alike.
#pragma once

#include "kernels/narrow/contact/rim.hpp"
#include "kernels/narrow/contact/second_order.hpp"

namespace scree {

/// Two spheres take their normal from the moment at which they meet, so at the start of the step
/// their points are not in line along it. If b is a sphere too, this moves its point onto its
/// surface.
SCREE_INLINE void centre_on_sphere(const CollisionPair& bodies, ShapeContact& contact) {
  if (bodies.b.is_sphere)
    contact.arm_b = bodies.b.middle - bodies.b.centre + contact.normal * bodies.b.radius;
}

/// Writes the contacts of one pair of parts, given their contact points.
struct PartContactWriter {
  const Colliders& colliders;
  const CollisionPair& bodies;
  Index part_a;
  Index part_b;
  Span<const ContactPoint> points;

  SCREE_INLINE static bool may_have_rim(const Rules& rules, Index point_count) {
    return rules.has_cylinders && point_count > 1;
  }

  [[nodiscard]] SCREE_INLINE Index contact_count() const {
    return points.size + (may_have_rim(colliders.rules, points.size) ? write_rim({}) : 0);
  }

  /// Writes the contacts and returns their number. There must be room for `contact_count` of them.
  [[nodiscard]] SCREE_INLINE Index write(ShapeContact* room) const {
    const Rules& rules = colliders.rules;
    Span<ShapeContact> contacts{room, points.size};
    for (Index k = 0; k < points.size; ++k) contacts[k] = contact_at(points[k]);
    if (may_have_rim(rules, points.size)) contacts.size += write_rim(room + points.size);
    if (rules.has_elasticity || rules.has_turning_resistance || rules.has_liquid)
      set_radii(placed(bodies.a, part_a), placed(bodies.b, part_b), contacts);
    if (colliders.is_named(bodies.b.row)) set_second_order_shifts(colliders, bodies, contacts);
    return contacts.size;
  }

 private:
  [[nodiscard]] SCREE_INLINE PlacedShape placed(const CollisionBody& body, Index part) const {
    PlacedShape own = colliders.placed(body.row, body.shape, part);
    own.pose.position += body.centre;
    return own;
  }

  [[nodiscard]] SCREE_INLINE ShapeContact contact_at(const ContactPoint& point) const {
    ShapeContact contact = bodies.contact(point);
    contact.part_a = part_a;
    contact.part_b = part_b;
    contact.is_multi_point = points.size > 1;
    return contact;
  }

  /// Writes the extra contacts on a cylinder's rim and returns their number. If `room` is null, it
  /// only counts them.
  [[nodiscard]] SCREE_NOINLINE Index write_rim(ShapeContact* room) const {
    Index count = 0;
    visit_rim_points(colliders.shared.geometry, placed(bodies.a, part_a), placed(bodies.b, part_b),
                     points, [&](ContactPoint point) {
                       if (!bodies.may_close(point)) return;
                       point.feature = part_feature(point.feature, part_a, part_b);
                       if (room != nullptr) room[count] = contact_at(point);
                       ++count;
                     });
    return count;
  }
};

}  // namespace scree
