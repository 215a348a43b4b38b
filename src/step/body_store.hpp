// All bodies that a rank moves, and the stages of a step that act on each body by itself.
#pragma once

#include "kernels/bodies/grain_store.hpp"
#include "src/step/increments.hpp"
#include "src/step/named_bodies.hpp"

namespace scree {

/// Grains are divided among the ranks and live on the device. Named bodies follow formulas, so
/// they live on its host: see joints/mechanisms.hpp. Each stage here moves both, by the same laws.
class BodyStore {
 public:
  /// It takes the origin's grains.
  BodyStore(const RankContext& context, const Model& model, const Clock& clock, Origin& origin);

  [[nodiscard]] GrainStore& grains() { return grains_; }
  [[nodiscard]] const GrainStore& grains() const { return grains_; }
  [[nodiscard]] NamedBodies& named() { return named_; }
  [[nodiscard]] const NamedBodies& named() const { return named_; }

  /// Finds how the named bodies would cross the coming step untouched. The forces on a grain need
  /// no plan: see kernels/integrate/forces.hpp. Throws a RunError if a formula fails.
  /// `by_fluid` has a force for each body here, or none.
  void apply_forces(const Interactions& interactions, Readings now, Readings next,
                    std::span<const Vec3d> by_fluid, const StepReport& report);
  /// Makes room for where the velocity pass sends the bodies, for another attempt at the step.
  void widen_envelopes(const Interactions& interactions, Span<const Sphere> spheres,
                       const Rebounds& rebounds, const Increments& solved);
  /// Takes up the velocity pass, whose rows the later passes overwrite.
  void update_velocities(const Interactions& interactions, const Rebounds& rebounds,
                         const Increments& solved);
  /// Ends the step. It takes the way that each grain goes from its row's clearance.
  void integrate(const Interactions& interactions, const Rebounds& rebounds,
                 const Corrections& corrections, const CellStrain& cell, Span<float> clearances);
  /// Collective. Fills in the report's bodies and energy, and returns what the grains add to the
  /// drift. Throws a RunError if any body's motion is not sound. `dormant` grains are only counted.
  DriftSums diagnose(const Interactions& interactions, const Drift& drift, std::uint64_t dormant,
                     StepReport& report) const;

 private:
  [[noreturn]] void fail_for(BodyId id, Index group, const StepReport& report) const;
  [[noreturn]] void fail_for_named(Index number, const StepReport& report) const;

  RankContext context_;
  const Model& model_;
  GrainStore grains_;
  NamedBodies named_;
  std::vector<StepImpulses> on_named_;
  Array<WallPath> wall_paths_;
};

}  // namespace scree
