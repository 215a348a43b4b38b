// All bodies that a rank moves, and the stages of a step that act on each body by itself.
#pragma once

#include "kernels/bodies/grain_store.hpp"
#include "src/step/increments.hpp"
#include "src/step/named_bodies.hpp"

namespace scree {

/// Grains are divided among the ranks and stored on the device. Named bodies follow formulas, so
/// they are stored on the host: see joints/mechanisms.hpp. Each stage applies the same laws to
/// both.
class BodyStore {
 public:
  /// Moves the grains out of the initial state.
  BodyStore(const RankContext& context, const Model& model, const Clock& clock,
            InitialState& initial_state);

  [[nodiscard]] GrainStore& grains() { return grains_; }
  [[nodiscard]] const GrainStore& grains() const { return grains_; }
  [[nodiscard]] NamedBodies& named() { return named_; }
  [[nodiscard]] const NamedBodies& named() const { return named_; }

  /// Predicts the named bodies' free flight through the coming step. That of grains is not stored:
  /// see kernels/integrate/forces.hpp. Throws a RunError if a formula fails. `by_fluid` has a force
  /// for each named body on this rank, or is empty.
  void apply_forces(const Interactions& interactions, Readings now, Readings next,
                    std::span<const Vec3d> by_fluid, const StepReport& report);
  /// Widens the envelopes to cover the solved motion, before the step is tried again.
  void widen_envelopes(const Interactions& interactions, Span<const Sphere> spheres,
                       const RestitutionResult& restitution, const Increments& solved);
  /// Applies the velocity increments, before the position correction overwrites their rows.
  void update_velocities(const Interactions& interactions, const RestitutionResult& restitution,
                         const Increments& solved);
  /// Moves all bodies to the end of the step, and subtracts each grain's travel from its clearance.
  void integrate(const Interactions& interactions, const RestitutionResult& restitution,
                 const Corrections& corrections, const CellStrain& cell, Span<float> clearances);
  /// Collective. Fills in the report's bodies and kinetic energy, and returns the sums for the
  /// drift of the neighbour list. Throws a RunError if any body's motion is NaN or impossibly fast.
  /// `dormant` is the number of dormant grains, which add only to the count of bodies.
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
