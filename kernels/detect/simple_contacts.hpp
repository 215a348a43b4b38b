// The narrow phase for a sphere and a named body.
#pragma once

#include "kernels/bodies/shared_body.hpp"
#include "kernels/detect/sphere_pair.hpp"

namespace scree {

/// The end of a contact that lies on a named body.
struct SimpleContact {
  SeparatingPlane separation;  ///< of the contact
  Vec3d arm;                   ///< from the body's centre to its surface
  BodyId key = 0;              ///< the key under which the other end caches the impulse
};

/// A cache key for one feature of one named shape. It differs from every grain's id.
SCREE_INLINE BodyId feature_key(Index shape, Index feature) {
  return BodyId{1} << 63U | BodyId{shape} << 32U | feature;
}

SCREE_INLINE bool is_feature_key(BodyId key) { return key >> 63U != 0; }
SCREE_INLINE Index shape_of_key(BodyId key) { return static_cast<Index>(key << 1U >> 33U); }

/// Calls `visit(Proximity)`, in world axes, for each feature of a wall within `reach` of a point in
/// the periodic cell. The part of a wall inside the cell can also be reached through a periodic
/// face.
template <class Visit>
SCREE_INLINE void visit_wall(const Periodicity& periodicity, const Shape& wall, const Pose& pose,
                             Span<const ProfilePoint> profiles, const Vec3d& point, double reach,
                             Visit&& visit) {
  constexpr Index features_an_image = 1U << 26U;
  if (!periodicity.repeats() && is_surely_clear(wall, profiles, to_local(pose, point), reach))
    return;
  Index images = 0;
  periodicity.visit_shifts(
      periodicity.near(point, reach), periodicity.cell(), [&](const Vec3d& shift) {
        const Index image = shift == Vec3d{} ? 0 : ++images;
        const Vec3d local = to_local(pose, point + shift);
        if (periodicity.repeats() && is_surely_clear(wall, profiles, local, reach)) return;
        visit_features(wall, profiles, local, [&](const Proximity& found) {
          if (found.distance > reach) return;
          const Vec3d normal = rotate(pose.orientation, found.normal);
          if (image > 0 && !periodicity.holds(point + shift - normal * found.distance)) return;
          visit(Proximity{normal, found.distance, found.feature + image * features_an_image});
        });
      });
}

/// Calls `visit(SimpleContact)` for each feature of a shape that the sphere may meet in this step.
/// The sphere is body a of these contacts. In a periodic cell, named spheres have images too.
template <class Visit>
SCREE_INLINE void visit_simple_contacts(const Rules& rules, const SharedBodies& shared,
                                        Index shape_number, const Sphere& sphere, Visit&& visit) {
  const double step = rules.step;
  const SharedShape& placed = shared.shapes[shape_number];
  const SharedBody& body = shared.bodies[placed.body];
  const double envelope = sphere.envelope + body.envelope;
  const Vec3d velocity = to_double(sphere.velocity);

  if (placed.shape.type == ShapeType::sphere) {
    const Vec3d arm = placed.pose.position - body.centre;
    const SpherePath path{rules.periodicity.shortest(sphere.centre - placed.pose.position),
                          (velocity - body.velocity_at(arm)) * step,
                          sphere.radius + placed.shape.radius};
    if (!path.comes_within(envelope)) return;
    const SeparatingPlane separation = path.separation();
    visit(SimpleContact{separation, arm + separation.normal * placed.shape.radius,
                        feature_key(shape_number, 0)});
    return;
  }

  // Along a normal, the wall's speed is the same at the sphere's centre as at its own surface.
  const Vec3d arm = sphere.centre - body.centre;
  const Vec3d travel = (velocity - body.velocity_at(arm)) * step;
  const double reach = sphere.radius + envelope + length(travel);
  visit_wall(rules.periodicity, placed.shape, placed.pose, shared.geometry.profiles, sphere.centre,
             reach, [&](const Proximity& found) {
               const double gap = found.distance - sphere.radius;
               if (gap + min(dot(found.normal, travel), 0.0) > envelope) return;
               visit(SimpleContact{{found.normal, gap},
                                   arm - found.normal * found.distance,
                                   feature_key(shape_number, found.feature)});
             });
}

}  // namespace scree
