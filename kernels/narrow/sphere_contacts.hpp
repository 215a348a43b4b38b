// The contacts between a plain spherical grain and a named shape of any type.
#pragma once

#include "kernels/detect/simple_contacts.hpp"
#include "kernels/narrow/collision_pair.hpp"
#include "kernels/narrow/pairs/sphere_solid.hpp"
#include "kernels/narrow/walls/advancement.hpp"
#include "kernels/narrow/walls/sphere_mesh.hpp"
#include "kernels/narrow/walls/wall_bounds.hpp"

namespace scree {

/// A contact of a sphere, as body a, with a named shape.
struct SphereContact {
  SeparatingPlane separation;
  Vec3d arm;  ///< from the named body's centre to its surface
  /// The feature id of its warm start. For a simple shape it is the low word of
  /// `SimpleContact::key`, and for any other it is `ShapeContact::feature`.
  Index feature = 0;
  Index triangle = no_index;  ///< of a mesh, counted from its `Shape::first_face`
};

/// The motion of a sphere relative to a named body in one step. Neither the sphere's spin nor its
/// radius changes the speed at which a gap closes along its normal.
struct SphereApproach {
  Vec3d arm;        ///< from the body's centre to the sphere's
  Vec3d travel;     ///< the displacement of the sphere's centre relative to the body
  double envelope;  ///< the sum of both envelopes' margins
  double reach;     ///< the widest gap that could close

  SCREE_INLINE SphereApproach(const Sphere& sphere, const SharedBody& body, const Vec3d& from_body,
                              double step)
      : arm(from_body),
        travel((to_double(sphere.velocity) - body.velocity_at(from_body)) * step),
        envelope(sphere.envelope + body.envelope),
        reach(envelope + length(travel) + step * length(body.velocity.angular) * sphere.radius) {}

  [[nodiscard]] SCREE_INLINE bool may_close(const SeparatingPlane& plane) const {
    return plane.gap + min(dot(plane.normal, travel), 0.0) <= envelope;
  }
};

/// Returns whether the sphere may meet a named solid in this step, and if so sets `contact`.
SCREE_NOINLINE bool find_contact_with_solid(const Rules& rules, const SharedBodies& shared,
                                            const SharedShape& solid, const Sphere& sphere,
                                            SphereContact& contact) {
  const SharedBody& body = shared.bodies[solid.body];
  const Vec3d offset = offset_of(rules.periodicity, solid, sphere.centre);
  const SphereApproach approach(sphere, body, solid.pose.position - body.centre - offset,
                                rules.step);
  if (dot(offset, offset) >
      square((sphere.radius + solid.shape.bound) * (1 + tie_tolerance) + approach.reach))
    return false;
  const Separation found =
      collide_sphere_and_solid(shared.geometry, {}, sphere.radius, solid.shape, 1,
                               {offset, solid.pose.orientation}, approach.travel, approach.reach);
  if (!approach.may_close({found.normal, found.distance})) return false;
  contact = {
      {found.normal, found.distance}, approach.arm + swapped(found).point, part_feature(0, 0, 0)};
  return true;
}

/// The sphere's centre, or its periodic image that is nearest to a free mesh.
SCREE_INLINE Vec3d centre_beside(const Periodicity& periodicity, const SharedShape& named,
                                 const Sphere& sphere) {
  return named.shape.is_free ? named.pose.position - offset_of(periodicity, named, sphere.centre)
                             : sphere.centre;
}

template <class Visit>
SCREE_INLINE void visit_contacts_with_mesh(const Rules& rules, const SharedBodies& shared,
                                           const SharedShape& wall, const Sphere& sphere,
                                           Visit&& visit) {
  const SharedBody& body = shared.bodies[wall.body];
  const Vec3d beside = centre_beside(rules.periodicity, wall, sphere);
  const SphereApproach approach(sphere, body, beside - body.centre, rules.step);
  const Mesh mesh = mesh_of(shared.geometry, wall.shape);
  visit_images(
      wall.shape.is_free ? Periodicity{} : rules.periodicity, beside,
      sphere.radius + approach.reach, [&](const Vec3d& shift, Index image) {
        const Vec3d centre = beside + shift;
        visit_sphere_on_mesh(
            mesh, to_local(wall.pose, centre), sphere.radius, approach.reach,
            [&](const SphereMeshContact& found) {
              const SeparatingPlane plane{rotate(wall.pose.orientation, found.normal), found.gap};
              const Vec3d to_surface = plane.normal * -(sphere.radius + found.gap);
              if (!approach.may_close(plane) ||
                  (image > 0 && !rules.periodicity.holds(centre + to_surface)))
                return;
              const Index feature = image > 0 ? hash_ids(found.feature, image) : found.feature;
              visit(SphereContact{plane, approach.arm + to_surface, part_feature(feature, 0, 0),
                                  found.triangle});
            });
      });
}

/// Calls `visit(SphereContact)` for each contact with a named shape that may close in this step.
template <class Visit>
SCREE_INLINE void visit_sphere_contacts(const Rules& rules, const SharedBodies& shared, Index shape,
                                        const Sphere& sphere, Visit&& visit) {
  const SharedShape& named = shared.shapes[shape];
  if (is_simple(named.shape)) {
    visit_simple_contacts(rules, shared, shape, sphere, [&](const SimpleContact& touch) {
      visit(SphereContact{touch.separation, touch.arm, static_cast<Index>(touch.key)});
    });
  } else if (named.shape.type == ShapeType::mesh) {
    visit_contacts_with_mesh(rules, shared, named, sphere, visit);
  } else if (SphereContact contact;
             find_contact_with_solid(rules, shared, named, sphere, contact)) {
    visit(contact);
  }
}

/// As `visit_sphere_contacts`, but adds contact points, relative to the sphere's centre and with
/// their final feature ids. Thin walls use conservative advancement.
SCREE_INLINE void collide_sphere_and_named(const Rules& rules, const SharedBodies& shared,
                                           Index shape, const Sphere& sphere,
                                           ContactPoints& points) {
  const SharedShape& named = shared.shapes[shape];
  const SharedBody& body = shared.bodies[named.body];
  const Vec3d arm = centre_beside(rules.periodicity, named, sphere) - body.centre;
  const Vec3d velocity = to_double(sphere.velocity) - body.velocity_at(arm);
  const Vec3d path = is_thin(named.shape) ? velocity * rules.step : Vec3d{};
  collide_with_advancement(
      path, sphere.radius, true, points, [&](const Vec3d& moved) SCREE_INLINE_LAMBDA {
        Sphere there = sphere;
        there.centre += moved;
        visit_sphere_contacts(rules, shared, shape, there, [&](const SphereContact& found) {
          const SeparatingPlane& plane = found.separation;
          points.add({plane.normal, plane.gap, plane.normal * -sphere.radius,
                      is_simple(named.shape) ? impulse_feature(found.feature) : found.feature,
                      found.triangle});
        });
      });
}

}  // namespace scree
