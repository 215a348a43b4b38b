// The external forces on a grain: all but those of its contacts. A new one is a term here.
//
// They act before the step's contacts are found, so that envelopes follow the path that they give.
#pragma once

#include "kernels/bodies/rules.hpp"
#include "kernels/fluid/fluid.hpp"

namespace scree {

SCREE_INLINE FluidAction fluid_action(const Fluid& fluid, const GrainKind& kind, const Grain& grain,
                                      const Vec3d& gravity) {
  Immersion immersion =
      fluid.immersion(grain.position, grain.velocity, kind.equivalent_radius * grain.radius,
                      kind.density / kind.fullness);
  if (!(immersion.wet_share > 0)) return {};
  immersion.voidage =
      fluid.voidage_at(grain.position, immersion.wet_share * sphere_volume(immersion.radius));
  return fluid_action(immersion, fluid.viscosity, gravity);
}

SCREE_INLINE Vec3d given_force(Span<const GrainForce> by_id, BodyId id) {
  const Index place = first_false_index(by_id.size, [&](Index i) { return by_id[i].id < id; });
  return place < by_id.size && by_id[place].id == id ? by_id[place].force : Vec3d{};
}

/// The acceleration with a fluid or given forces. It is not inlined and takes values, so that it
/// adds little to the kernels of a scene without them.
SCREE_NOINLINE Vec3d acceleration_with(ExternalForces forces, const GrainKind& kind,
                                       const Grain& grain, Vec3d gravity, double kick) {
  const double mass = kind.density * sphere_volume(grain.radius);
  const Vec3d dry = gravity + given_force(forces.by_id, grain.id) / mass;
  if (forces.fluid.size == 0) return dry;
  return fluid_action(forces.fluid[0], kind, grain, gravity).together_with(dry, kick);
}

SCREE_INLINE Vec3d external_acceleration(const Rules& rules, const Grain& grain) {
  if (!rules.forces.are_any()) return rules.gravity;
  return acceleration_with(rules.forces, rules.kinds[grain.group], grain, rules.gravity,
                           rules.kick);
}

/// An active grain's velocity in this step in free flight, before any contact acts.
SCREE_INLINE Vec3d free_velocity(const Rules& rules, const Grain& grain) {
  return grain.velocity + external_acceleration(rules, grain) * rules.kick;
}

}  // namespace scree
