// The friction of a face or a line that spins on another surface.
//
// The points of a manifold lie on the outline of the contact, where they must be to keep the body
// from tipping. An even pressure would act nearer the middle: on average at 1/2 of the points'
// distance for a line, 0.54 for a square and 2/3 for a disc. So the coefficient of friction is
// scaled by the slip at those inner places ÷ that at the points. Without spin, that is 1.
#pragma once

#include "kernels/narrow/collision_pair.hpp"
#include "kernels/narrow/mesh_search.hpp"

namespace scree {

/// For the contacts of two parts.
SCREE_INLINE void spread_friction(const Rules& rules, const CollisionPair& bodies,
                                  Span<ShapeContact> contacts) {
  const double radius = min(bodies.a.radius, bodies.b.radius);
  // Slower slip cannot be told from the errors of a solve.
  const double noise = 0.1 * rules.fall_speed() + 1e-4 * radius / rules.step;
  const Vec3d turning = bodies.a.velocity.angular - bodies.b.velocity.angular;
  if (dot(turning, turning) * square(radius) <= square(noise)) return;

  Index deepest = 0;
  for (Index k = 1; k < contacts.size; ++k)
    deepest = contacts[k].gap < contacts[deepest].gap ? k : deepest;
  const Vec3d normal = contacts[deepest].normal;
  const double level = max(contacts[deepest].gap, 0.0) + 1e-3 * radius;
  const auto visit_face = [&](const auto& visit) SCREE_ALWAYS {
    for (Index k = 0; k < contacts.size; ++k) {
      if (contacts[k].gap <= level && dot(contacts[k].normal, normal) > 0.9999) visit(contacts[k]);
    }
  };
  Vec3d middle;
  double count = 0;
  visit_face([&](const ShapeContact& contact) {
    middle += contact.arm_a;
    ++count;
  });
  if (count < 2) return;
  middle = middle / count;

  const Vec3d at = bodies.a.centre + middle;
  const Vec3d slide = flattened(bodies.a.velocity_at(at) - bodies.b.velocity_at(at), normal);
  const Vec3d spin = normal * dot(turning, normal);
  const double inwards = count == 2 ? 0.5 : (count > 8 ? 2.0 / 3 : 0.54);
  double inner = 0;
  double outer = 0;
  visit_face([&](const ShapeContact& contact) {
    const Vec3d round = cross(spin, contact.arm_a - middle);
    inner += noise + length(slide + round * inwards);
    outer += noise + length(slide + round);
  });
  visit_face(
      [&](ShapeContact& contact) { contact.friction_share = static_cast<float>(inner / outer); });
}

}  // namespace scree
