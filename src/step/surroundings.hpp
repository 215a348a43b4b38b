// What acts on the bodies besides gravity, their formulas and their contacts: the scene's fluid,
// and the forces that a program puts on single grains.
#pragma once

#include "kernels/fluid/survey.hpp"
#include "src/step/body_store.hpp"
#include "src/step/neighbour_list.hpp"

namespace scree {

class Surroundings {
 public:
  /// All of them must outlive it.
  Surroundings(const RankContext& context, const Model& model, Interactions& interactions,
               const BodyStore& bodies);

  /// Sorted by id. They hold until the next call.
  void set_grain_forces(const std::vector<GrainForce>& forces);
  /// Collective. Lays the fluid's grids over the bodies as they are now. Throws a RunError, on all
  /// ranks, if a formula fails.
  void update(Readings now);

  /// N: on each named body that lives here. Empty without a fluid.
  [[nodiscard]] const std::vector<Vec3d>& forces_on_named() const { return on_named_; }
  /// s: see `FluidAction::longest_step`.
  [[nodiscard]] double step_limit() const { return step_limit_; }
  /// Collective. For `SolverBodies::accelerations`.
  [[nodiscard]] Span<const Row> accelerations(NeighbourList& list);

 private:
  /// Of the named bodies that the fluid acts on.
  [[nodiscard]] bool is_immersed(const NamedBody& body) const;
  [[nodiscard]] WetBodies find_wet_bodies() const;
  [[nodiscard]] NodeGrid cells_around(WetBodies wet) const;
  void sample_flow(Readings now, Fluid& fluid);
  void sum_solids(Fluid& fluid);
  [[nodiscard]] StepLimit act_on_named(Fluid fluid);
  void publish() { interactions_.set_forces({fluid_.read(), grain_forces_.read()}); }

  RankContext context_;
  const Model& model_;
  Interactions& interactions_;
  const BodyStore& bodies_;
  std::vector<double> volumes_;  ///< m³, of the scene's bodies; 0 if they are not free

  std::vector<Vec3d> sampled_;  ///< of the formulas
  std::vector<Vec3d> on_named_;
  double step_limit_ = infinity;
  Array<Fluid> fluid_;
  Array<Vec3d> velocities_;
  Array<std::uint64_t> solid_fractions_;
  Array<GrainForce> grain_forces_;
  Array<Row> accelerations_;
};

}  // namespace scree
