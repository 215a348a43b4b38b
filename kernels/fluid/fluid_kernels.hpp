// The kernels that make a fluid ready for a step.
#pragma once

#include "kernels/detect/member.hpp"
#include "kernels/device/atomic.hpp"
#include "kernels/integrate/forces.hpp"
#include "kernels/solve/contact_law.hpp"

namespace scree {

/// The volume of a grain that lies in a region; 0 if the grain is not active.
SCREE_INLINE double wet_volume(const Rules& rules, const Volume& region, const Grain& grain) {
  const GrainKind& kind = rules.kinds[grain.group];
  const double radius = kind.equivalent_radius * grain.radius;
  return kind.active ? region.share_of(grain.position, radius) * sphere_volume(radius) : 0;
}

/// The number of immersed bodies, and a box around them.
struct WetBodies {
  Box box;
  std::uint64_t count = 0;
};

SCREE_INLINE WetBodies combine(const WetBodies& a, const WetBodies& b) {
  return {combine(a.box, b.box), a.count + b.count};
}

struct FindWetGrains {
  using Result = WetBodies;
  Rules rules;
  Volume region;
  Span<const Grain> grains;

  SCREE_INLINE WetBodies operator()(Index i) const {
    const Grain& grain = grains[i];
    if (!(wet_volume(rules, region, grain) > 0)) return {};
    return {box_around(grain.position, rules.kinds[grain.group].equivalent_radius * grain.radius),
            1};
  }
};

struct SumSolidFractions {
  Rules rules;
  Fluid fluid;
  Span<const Grain> grains;
  Span<std::uint64_t> fractions;

  SCREE_INLINE void operator()(Index i) const {
    const double own = fluid.fraction_of(wet_volume(rules, fluid.region, grains[i]));
    if (!(own > 0)) return;
    fluid.solid_grid.visit_around(
        grains[i].position, [&](Index node, double weight) SCREE_INLINE_LAMBDA {
          atomic_add(fractions[node], to_fixed(own * weight / Fluid::quantum));
        });
  }
};

struct StepLimit {
  double seconds = infinity;
};

SCREE_INLINE StepLimit combine(const StepLimit& a, const StepLimit& b) {
  return {min(a.seconds, b.seconds)};
}

struct LimitStepForDrag {
  using Result = StepLimit;
  Rules rules;
  Span<const Grain> grains;

  SCREE_INLINE StepLimit operator()(Index i) const {
    const GrainKind& kind = rules.kinds[grains[i].group];
    if (!kind.active) return {};
    return {fluid_action(rules.forces.fluid[0], kind, grains[i], rules.gravity).longest_step()};
  }
};

/// Fills `SolverBodies::accelerations` for owned grains. Ghosts get theirs through the halo.
struct FindAccelerations {
  Rules rules;
  Span<const Member> members;
  Span<const Grain> grains;
  Span<Row> accelerations;

  SCREE_INLINE void operator()(Index row) const {
    const Member member = members[row];
    accelerations[row] = {
        member.is_owned() ? to_float(external_acceleration(rules, grains[member.grain])) : Vec3f{}};
  }
};

}  // namespace scree
