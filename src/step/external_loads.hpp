// The external forces other than gravity and the bodies' formulas: those of the scene's fluid, and
// those that a program puts on single grains.
#pragma once

#include "kernels/fluid/fluid_kernels.hpp"
#include "src/step/body_store.hpp"
#include "src/step/neighbour_list.hpp"

namespace scree {

class ExternalLoads {
 public:
  /// The arguments must outlive this object.
  ExternalLoads(const RankContext& context, const Model& model, Interactions& interactions,
                const BodyStore& bodies);

  /// Sets forces on single grains, sorted by id. They act until the next call.
  void set_grain_forces(const std::vector<GrainForce>& forces);
  /// Collective. Samples the fluid and the solid fraction on grids around the bodies. Throws a
  /// RunError, on all ranks, if a formula fails.
  void update(Readings now);

  /// N: the fluid's force on each named body of this rank. Empty without a fluid.
  [[nodiscard]] const std::vector<Vec3d>& forces_on_named() const { return on_named_; }
  /// s: see `FluidAction::longest_step`.
  [[nodiscard]] double step_limit() const { return step_limit_; }
  /// Collective. The acceleration of each row, for `SolverBodies::accelerations`.
  [[nodiscard]] Span<const Row> accelerations(NeighbourList& list);

 private:
  /// Whether the fluid can act on a named body: it is free and active, and has a volume.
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

  std::vector<Vec3d> sampled_;  ///< the fluid's velocity formulas, at the nodes of the grid
  std::vector<Vec3d> on_named_;
  double step_limit_ = infinity;
  Array<Fluid> fluid_;
  Array<Vec3d> velocities_;
  Array<std::uint64_t> solid_fractions_;
  Array<GrainForce> grain_forces_;
  Array<Row> accelerations_;
};

}  // namespace scree
