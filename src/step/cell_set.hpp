// Stress control of the periodic cell, as a constraint set: after each sweep, the cell's strain
// rate responds to the virial of all contacts. kernels/solve/virial.hpp has the mechanics.
#pragma once

#include <memory>
#include <vector>

#include "kernels/solve/contact_set.hpp"
#include "kernels/solve/virial.hpp"
#include "src/step/neighbour_list.hpp"

namespace scree {

/// The cell's input to a step's solve, in the solver's units.
struct CellDrive {
  CellServo servo;
  /// Scale of the fixed-point sums; a sound virial is under 10⁵ times this.
  double usual_virial = 1;
  double usual_load = 0;  ///< m/s²: far above the load that the target stress puts on any contact
  double least_impact_speed = 0;  ///< m/s
};

/// The cell's output from the velocity pass.
struct CellLoad {
  Vec3d rate_change;    ///< 1/s: the solved rate of extension less the planned one
  Triangular3d virial;  ///< of the contacts, the impacts and the grains' motion; it is symmetric
  std::uint64_t loaded_contacts = 0;
};

/// Non-const members are collective.
class CellSet final : public ConstraintSet {
 public:
  /// The arguments must outlive this object.
  CellSet(const RankContext& context, const NeighbourList& list,
          std::span<ContactSet* const> contacts);

  /// Sets the stress control for a step; call before `prepare`. The count is over all ranks.
  void aim(const CellDrive& drive, std::uint64_t contacts_and_grains);
  /// Adds the impacts' virial, before the velocity pass. The cell responds to it only in that pass.
  void set_impacts(Span<const Impact> impacts);
  /// The stress and the change of rate, after the velocity pass.
  [[nodiscard]] CellLoad load();
  /// 1/s: the change of the rates of extension in the pass that has just ended.
  [[nodiscard]] Vec3d rate_change() const;

  void prepare(const SolverInput& /*input*/) override {}
  void find_step_lengths(const SolverInput& input) override;
  void follow(const VelocityJumps& /*jumps*/, std::span<const Screw> /*of_named*/,
              std::span<const Screw> /*named_lags*/) override {}
  void set_up_correction(const SolverInput& input, Span<const Row> rows,
                         Span<std::uint32_t> is_needed) override;
  void warm_start(Pass pass) override;
  [[nodiscard]] bool joins_all() const override { return !(servo_.mobility == Vec3d{}); }
  void end_sweep() override;

 private:
  /// Writes the virial of each contact set to its entry of `parts_`.
  template <bool is_whole>
  void sum_contacts();
  /// Sums `parts_` over all ranks, and updates the cell's rates from that virial.
  void update_rates();
  void respond_to(Span<const Virial> virial);

  RankContext context_;
  const NeighbourList& list_;
  std::span<ContactSet* const> contacts_;
  std::unique_ptr<Channel> channel_;
  CellServo servo_;
  double quantum_ = 1;
  VirialScale quanta_;
  std::vector<PackedArray<Branch>> memory_;
  std::vector<Packed<Branch>> branches_;  ///< branch vectors, for each set's slots
  /// The virial of each set, then of the grains' motion, then of the impacts.
  Array<Virial> parts_;
  Array<Virial> total_;
  Array<CellResponse> response_;
};

}  // namespace scree
