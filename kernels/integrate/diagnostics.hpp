// What is measured over all grains after a step.
#pragma once

#include "kernels/detect/drift.hpp"
#include "kernels/integrate/forces.hpp"
#include "kernels/math/exact_sum.hpp"

namespace scree {

/// Whether a body's state is finite, and slow enough for the coarsest bins to hold its path.
SCREE_INLINE bool is_sound(const Rules& rules, const Vec3d& position, const Vec3d& velocity,
                           const Vec3d& surface_velocity) {
  const double fastest = min(1e9 * rules.min_radius / rules.step, 1e15);
  return is_finite(position) && dot(velocity, velocity) < square(fastest) &&
         dot(surface_velocity, surface_velocity) < square(fastest);
}

/// Totals over the grains, and the first grain whose state is not sound.
struct Diagnostics {
  static constexpr BodyId nobody = ~BodyId{0};

  std::uint64_t count = 0;
  ExactSum kinetic_energy;  ///< in the solver's unit of mass
  BodyId unsound = nobody;  ///< the lowest id of a grain that is not sound
  Index unsound_group = 0;
  DriftSums drift;
};

SCREE_INLINE Diagnostics combine(const Diagnostics& a, const Diagnostics& b) {
  return {a.count + b.count, combine(a.kinetic_energy, b.kinetic_energy), min(a.unsound, b.unsound),
          a.unsound < b.unsound ? a.unsound_group : b.unsound_group, combine(a.drift, b.drift)};
}

struct DiagnoseGrains {
  using Result = Diagnostics;
  Rules rules;
  Drift drift;
  Span<const Grain> grains;

  SCREE_INLINE Diagnostics operator()(Index i) const {
    const Grain& grain = grains[i];
    const Vec3d spin = grain.angular_velocity * grain.radius;
    if (!is_sound(rules, grain.position, free_velocity(rules, grain), spin) ||
        (grain.extra_envelope != 0 &&
         !is_sound(rules, {}, {grain.extra_envelope / rules.step, 0, 0}, {}))) {
      return {1, {}, grain.id, grain.group};
    }
    const GrainKind& kind = rules.kinds[grain.group];
    if (!kind.active) return {1};
    const Vec3d own = kind.is_shaped() ? rotate(inverse(grain.orientation), spin) : spin;
    const Vec3d momentum = kind.is_shaped() ? kind.inertia * own : own * sphere_inertia_factor;
    const double speeds = dot(grain.velocity, grain.velocity) + dot(own, momentum);
    return {1, ExactSum(rules.mass(grain.group, grain.radius) * speeds / 2), Diagnostics::nobody, 0,
            drift.term(rules, grain.velocity)};
  }
};

}  // namespace scree
