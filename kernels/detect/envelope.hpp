// How far around a body to look for speculative contacts.
//
// Each body is given a straight path through the step, at the velocity it would have untouched,
// and some slack around that path: together, its envelope. Two bodies get a contact if their paths
// come within the sum of their slacks. So no overlap is missed while every body stays within its
// envelope; the solver checks that, and a step in which one leaves it is redone with more slack.
#pragma once

#include "kernels/integrate/forces.hpp"

namespace scree {

/// The sphere that holds a grain, as collision detection and the solver see it in one step, and as
/// it travels to other ranks as a ghost.
struct alignas(32) Sphere {
  Vec3d centre;
  double radius = 0;
  Vec3f velocity;  ///< if nothing touched it in this step
  float slack = 0;
  Vec3f spin;  ///< angular velocity × radius
  Index group : 31 = 0;
  bool is_asleep : 1 = false;  ///< then nothing can move it

  /// Stands in the row of a grain that has gone. Every test of distance fails for it.
  SCREE_INLINE static Sphere vacant() { return {{NAN, NAN, NAN}, NAN, {}, NAN}; }
  [[nodiscard]] SCREE_INLINE bool is_vacant() const { return !(radius > 0); }
};

/// That of a body at rest, which takes in all that its cohesion can reach.
SCREE_INLINE double least_slack(const Rules& rules, double radius) {
  const double range = max(rules.cohesion_range, usual_cohesion_range * radius);
  return max(rules.margin / 2, rules.has_cohesion ? range : 0);
}

/// Enough for the body to be stopped dead, unless it is so fast that this would bring it contacts
/// with a crowd of bystanders.
SCREE_INLINE double usual_slack(const Rules& rules, double radius, double speed) {
  return least_slack(rules, radius) + min(rules.step * speed, radius / 2);
}

/// Whether a body with this slack has left its envelope, if its path has moved by `strayed`. In a
/// large flowing bed some grain always strays a little too far, and the position correction removes
/// the overlap that this can leave.
SCREE_INLINE bool has_left_envelope(const Rules& rules, double slack, double strayed) {
  return strayed > slack + rules.leeway;
}

/// What to add to a body's slack for another attempt at the step.
SCREE_INLINE double slack_to_add(double slack, double strayed) {
  return max(1.5 * strayed - slack, 0.0);
}

/// The radius about its centre within which a sphere can meet another's reach.
SCREE_INLINE double reach_of(const Sphere& sphere, double step) {
  constexpr double beyond_rounding = 1 + 1e-6;
  return (sphere.radius + sphere.slack + step * length(to_double(sphere.velocity))) *
         beyond_rounding;
}

SCREE_INLINE Sphere sphere_of(const Rules& rules, const Grain& grain) {
  const bool is_asleep = grain.is_asleep();
  const Vec3d velocity = is_asleep ? Vec3d{} : free_velocity(rules, grain);
  const Vec3d spin = is_asleep ? Vec3d{} : grain.angular_velocity * grain.radius;
  const double speed =
      rules.outline_speed(grain.group, velocity, spin) + rules.cell.leeway * grain.radius;
  return {.centre = rules.periodicity.snapped(grain.position),
          .radius = grain.radius,
          .velocity = to_float(velocity),
          .slack = static_cast<float>(usual_slack(rules, grain.radius, speed) + grain.extra_slack),
          .spin = to_float(spin),
          .group = grain.group,
          .is_asleep = is_asleep};
}

}  // namespace scree
