// How far around a body to look for speculative contacts.
//
// A body's envelope is its straight path through the step, at its free-flight velocity, widened by
// the distance `envelope`. Two bodies get a contact if their paths come within the sum of those
// widths. So no overlap is missed while every body stays within its envelope. The solver checks
// that, and a step in which one leaves it is redone with a wider envelope.
#pragma once

#include "kernels/integrate/forces.hpp"

namespace scree {

/// A grain's bounding sphere, as collision detection and the solver see it in one step, and as it
/// is sent to other ranks as a ghost.
struct alignas(32) Sphere {
  Vec3d centre;
  double radius = 0;
  Vec3f velocity;  ///< in free flight through this step
  float envelope = 0;
  Vec3f spin;  ///< angular velocity × radius
  Index group : 31 = 0;
  bool is_asleep : 1 = false;  ///< then nothing can move it

  /// The placeholder in the row of a grain that has left. Every test of distance fails for it.
  SCREE_INLINE static Sphere vacant() { return {{NAN, NAN, NAN}, NAN, {}, NAN}; }
  [[nodiscard]] SCREE_INLINE bool is_vacant() const { return !(radius > 0); }
};

/// The envelope width of a body at rest. It covers the range of cohesion.
SCREE_INLINE double least_envelope(const Rules& rules, double radius) {
  const double range = max(rules.cohesion_range, usual_cohesion_range * radius);
  return max(rules.margin / 2, rules.has_cohesion ? range : 0);
}

/// The envelope width of a moving body: enough for it to be stopped dead, but capped so that a fast
/// body does not get contacts with many others that it only passes.
SCREE_INLINE double usual_envelope(const Rules& rules, double radius, double speed) {
  return least_envelope(rules, radius) + min(rules.step * speed, radius / 2);
}

/// Whether a body has left an envelope of this width, if it is `deviation` off its predicted path.
/// In a large flowing bed some grain always goes slightly too far. `Rules::leeway` allows that, and
/// the position correction removes the overlap that it can leave.
SCREE_INLINE bool has_left_envelope(const Rules& rules, double envelope, double deviation) {
  return deviation > envelope + rules.leeway;
}

/// By how much to widen a body's envelope for another attempt at the step.
SCREE_INLINE double envelope_to_add(double envelope, double deviation) {
  return max(1.5 * deviation - envelope, 0.0);
}

/// A sphere's *reach*: the radius about its centre that holds its whole envelope.
SCREE_INLINE double reach_of(const Sphere& sphere, double step) {
  constexpr double beyond_rounding = 1 + 1e-6;
  return (sphere.radius + sphere.envelope + step * length(to_double(sphere.velocity))) *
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
          .envelope =
              static_cast<float>(usual_envelope(rules, grain.radius, speed) + grain.extra_envelope),
          .spin = to_float(spin),
          .group = grain.group,
          .is_asleep = is_asleep};
}

}  // namespace scree
