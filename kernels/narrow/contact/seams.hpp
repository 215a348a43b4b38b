// Removes internal-edge contacts at the seams between pieces that act as one surface: the parts of
// one body, and all fixed and kinematic bodies.
//
// Each piece is collided alone, so a solid that slides over a seam would catch on the next piece's
// edge. Such a contact is recognised from a second one: the same solid touches a neighbouring
// piece, and the edge does not rise above the plane of that contact. The first contact then takes
// that plane, or is dropped.
#pragma once

#include "kernels/narrow/colliders.hpp"
#include "kernels/narrow/contact/curvature.hpp"
#include "kernels/narrow/face.hpp"
#include "kernels/narrow/nearest.hpp"
#include "kernels/narrow/pairs/clipping.hpp"

namespace scree {

/// Swaps the ends a and b of a contact.
SCREE_INLINE void swap_ends(ShapeContact& contact) {
  const ShapeContact was = contact;
  contact.pair = {was.pair.b, was.pair.a};
  contact.normal = -was.normal;
  contact.second_order = -was.second_order;
  contact.arm_a = was.arm_b;
  contact.arm_b = was.arm_a;
  contact.shape_a = was.shape_b;
  contact.shape_b = was.shape_a;
  contact.part_a = was.part_b;
  contact.part_b = was.part_a;
}

/// Closes the seams among the contacts that have the same body as end a.
struct SeamCloser {
  const Colliders& colliders;
  Span<ShapeContact> contacts;

  SCREE_INLINE void close_seams() const {
    bool has_parts = false;
    bool has_pieces = false;
    for (Index i = 1; i < contacts.size; ++i) {
      has_parts = has_parts || !contacts[0].has_same_a(contacts[i]);
      has_pieces = has_pieces || !contacts[0].has_same_b(contacts[i]);
    }
    for (Index i = 0; i < contacts.size; ++i) {
      if (has_pieces || (has_parts && is_b_solid(contacts[i]))) close_seams_at(contacts[i]);
    }
  }

 private:
  /// Normals that differ by less than this count as equal.
  static constexpr double slight_turn = 1e-4;

  [[nodiscard]] SCREE_INLINE bool is_b_solid(const ShapeContact& contact) const {
    return !colliders.is_named(contact.pair.b) ||
           is_solid(colliders.shared.shapes[contact.shape_b].shape);
  }

  SCREE_INLINE void close_seams_at(ShapeContact& contact) const {
    const Rules& rules = colliders.rules;
    const Index row = contact.pair.a;
    // The most that a seam's point can lie above the other contact's plane. A point that was found
    // later in the step, after its body had fallen, seems higher by that fall.
    const double highest = rules.fall_speed() * rules.kick +
                           0.01 * (colliders.is_named(row) ? colliders.body(row).radius
                                                           : colliders.spheres[row].radius);
    for (Index k = 0; k < contacts.size; ++k) {
      const ShapeContact& other = contacts[k];
      const bool is_seam_of_b = contact.has_same_a(other);
      if (is_seam_of_b == contact.has_same_b(other) || other.is_dropped ||
          !act_as_one(colliders.shared.bodies, colliders.spheres.size, contact.pair.b,
                      other.pair.b))
        continue;
      // Most contacts lie well in front of the other's plane, or share it already.
      const double height = is_seam_of_b ? dot(on_b(contact) - on_b(other), other.normal)
                                         : dot(other.arm_a - contact.arm_a, other.normal);
      const bool is_alike = length(contact.normal - other.normal) <= slight_turn;
      if (height > highest ||
          (is_alike && (contact.is_multi_point || !(is_seam_of_b || is_b_solid(contact)))))
        continue;
      if (close_seam(contact, other, is_seam_of_b)) return;
    }
  }

  /// The contact's point on b, relative to the centre of a.
  SCREE_INLINE static Vec3d on_b(const ShapeContact& contact) {
    return contact.arm_a - contact.normal * contact.gap;
  }

  SCREE_NOINLINE bool close_seam(ShapeContact& contact, ShapeContact other,
                                 bool is_seam_of_b) const {
    if (!is_seam_of_b) {
      swap_ends(contact);
      swap_ends(other);
    }
    const bool is_closed = take_plane(contact, other);
    if (!is_seam_of_b) swap_ends(contact);
    return is_closed;
  }

  /// How far the piece of `contact` moves in this step, relative to the piece of `other` and along
  /// the normal of `other`.
  [[nodiscard]] SCREE_INLINE double rise(const ShapeContact& contact,
                                         const ShapeContact& other) const {
    if (contact.pair.b == other.pair.b) return 0;
    const Vec3d own = colliders.body(contact.pair.b).velocity_at(contact.arm_b);
    const Vec3d theirs =
        colliders.body(other.pair.b).velocity_at(other.arm_b + on_b(contact) - on_b(other));
    return colliders.rules.step * dot(own - theirs, other.normal);
  }

  /// If `contact` is at a seam, gives it the plane of `other` or drops it, and returns true. The
  /// two have the same solid as end a, and different pieces as end b.
  [[nodiscard]] SCREE_INLINE bool take_plane(ShapeContact& contact,
                                             const ShapeContact& other) const {
    const Geometry& geometry = colliders.shared.geometry;
    const PlacedShape solid = colliders.placed(contact.pair.a, contact.shape_a, contact.part_a);
    const PlacedShape piece = colliders.placed(contact.pair.b, contact.shape_b, contact.part_b);
    if (!is_compact(solid.shape)) return false;
    const Vec3d& up = other.normal;
    const bool touches_once =
        solid.shape.type == ShapeType::sphere || solid.shape.type == ShapeType::ellipsoid;
    if (!touches_once && length(contact.normal - up) <= slight_turn) return false;

    // Find the piece's highest point nearby, relative to its own centre. The tolerance allows for
    // mesh files, which have about seven digits.
    const double bound = min(solid.bound(), piece.bound());
    const double tolerance = depth_tolerance(bound) + 2e-6 * length(contact.arm_b);
    const Vec3d to_other = other.arm_b - contact.arm_b + on_b(contact) - on_b(other);
    const auto height_of = [&](const Vec3d& point) {
      return dot(point + to_other - other.arm_b, up);
    };
    const double lift = 0.05 * bound;
    const Vec3d above = contact.arm_b + up * (lift - height_of(contact.arm_b));
    const Proximity first = nearest_on(geometry, piece, above, bound);
    if (!(first.distance > 0 && first.distance < bound)) return false;
    const Vec3d top = above - first.normal * first.distance;
    if (height_of(top) + max(rise(contact, other), 0.0) > tolerance ||
        length(nearest_on(geometry, piece, top + up * lift, 2 * lift).normal - up) > slight_turn)
      return false;

    if (touches_once) return drop(contact, bound);
    // A solid with flat faces could tip over the neighbour's edge, so the two pieces must adjoin.
    const PlacedShape neighbour = colliders.placed(other.pair.b, other.shape_b, other.part_b);
    if (nearest_on(geometry, neighbour, top + to_other, lift).distance > edge_tolerance(bound))
      return false;
    // A free mesh has no support face to move the point to. It may also reach round a piece, to
    // below the plane.
    if (solid.shape.is_free)
      return height_of(contact.arm_b) > -edge_tolerance(bound) && drop(contact, bound);
    move_to_plane(solid, top - contact.arm_b + on_b(contact), up, contact);
    contact.second_order = other.second_order;
    contact.is_multi_point = other.is_multi_point;
    return true;
  }

  SCREE_INLINE static bool drop(ShapeContact& contact, double bound) {
    contact.gap = max(contact.gap, 0.0) + 100 * bound;
    contact.is_dropped = true;
    return true;
  }

  /// Gives a contact the plane through `ground` with the normal `up`, and moves its point onto the
  /// solid's support face towards that plane.
  SCREE_NOINLINE void move_to_plane(const PlacedShape& solid, const Vec3d& ground, const Vec3d& up,
                                    ShapeContact& contact) const {
    ConvexShape convex;
    place_convex(colliders.shared.geometry, solid.shape, solid.scale, solid.pose, convex);
    Face face;
    supporting_face(convex, -up, face);
    // A tilted face is reduced to its lowest edge, since its plane continues below the solid.
    const bool leans = face.count > 2 && dot(face.normal, up) > -0.999999;
    if (leans) keep_leading_edge(-up, face);
    const Vec3d before = on_b(contact);
    contact.arm_a = leans && convex.type == ShapeType::cylinder
                        ? support(convex, -up)
                        : FaceLift<most_face_corners>(face, up)(contact.arm_a);
    contact.normal = up;
    contact.gap = dot(contact.arm_a - ground, up);
    contact.arm_b += on_b(contact) - before;
  }
};

}  // namespace scree
