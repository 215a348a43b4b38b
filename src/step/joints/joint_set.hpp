// The constraint set of the joints. It solves each mechanism exactly, after the contacts of a
// sweep.
#pragma once

#include <vector>

#include "kernels/joints/mechanism.hpp"
#include "kernels/solve/constraint_set.hpp"
#include "src/step/joints/layout.hpp"
#include "src/step/joints/row_laws.hpp"
#include "src/step/matrices/jacobian_rows.hpp"

namespace scree {

/// It handles the mechanisms that are assigned to this rank. Impulses are indexed by local body.
class JointSet final : public ConstraintSet {
 public:
  /// The arguments must outlive this object.
  JointSet(const RankContext& context, const Model& model, const NamedBodies& named,
           const Joints& joints, const MechanismAssignment& assignment);

  void prepare(const SolverInput& input) override;
  void follow(const VelocityJumps& jumps, std::span<const Screw> of_named,
              std::span<const Screw> named_lags) override;
  /// Sets the rows' laws for another pass, and factors the mechanisms for them.
  void warm_start(Pass pass) override;
  void respond(Array<Screw>& impulses) override;
  void store(Pass pass, std::span<const Screw> on_named) override;
  /// Accumulates the reactions of a round of impacts, whose impulses are scaled by `share`.
  void store_impact(double share);
  /// Shares the reactions. After the velocity pass, a rank knows only those of its home mechanisms.
  void pool_reactions(Reduction& reduction) {
    reduction.sum_at(named_.mechanisms().shared().joints, reactions_);
  }

  /// One for each joint: the sum of the passes that have been stored in this step.
  [[nodiscard]] const std::vector<Reaction>& reactions() const { return reactions_; }
  /// The rows that can exert a force, for this rank's home mechanisms, with their last impulses.
  [[nodiscard]] std::vector<JointJacobian> rows() const;

 private:
  void factor_as(RowLaw (*law_of)(const RowPlan&));
  void begin_correction();
  void store_velocities(std::span<const Screw> on_named);
  void lay_out(const std::vector<Index>& chosen);
  /// Sets the pivot thresholds. `errors` holds each mechanism's largest joint error ÷ joint size.
  void set_least_pivots(const std::vector<double>& errors, double (*least_pivot)(double));
  void weigh_stiff_springs();
  void factor(const std::vector<RowLaw>& laws);
  template <class VelocityOf>
  void predict_motions(const VelocityOf& velocity_of);
  [[nodiscard]] std::vector<RowState> find_reactions();
  [[nodiscard]] Reaction reaction_at(const RowLayout::JointRowRange& range,
                                     const std::vector<RowState>& states) const;
  [[nodiscard]] double miss_at(const RowLayout::JointRowRange& range) const;
  template <class Kernel, class... More>
  void run(const More&... more);
  [[nodiscard]] Index count() const { return static_cast<Index>(layout_.mechanisms.size()); }

  RankContext context_;
  const Model& model_;
  const NamedBodies& named_;
  const Joints& joints_;
  const MechanismAssignment& assignment_;

  std::vector<Index> chosen_;
  std::uint64_t moves_ = 0;  ///< `Mechanisms::moves` when `chosen_` was laid out
  RowLayout layout_;
  std::vector<RowPlan> plans_;
  std::vector<RowOutcome> outcomes_;
  std::vector<Reaction> reactions_;
  std::vector<StepMotion> motions_;  ///< of each named body
  std::vector<Screw> changes_;       ///< of each named body's velocity, in the velocity pass
  std::vector<Screw> struck_;        ///< the change of each named body's mean velocity by impacts
  std::vector<Reaction> to_impacts_;

  Array<MechanismRows> mechanisms_;
  Array<Index> members_;
  Array<Index> levels_;
  Array<Front> fronts_;
  Array<Index> handles_;
  Array<JointRows> joint_rows_;
  Array<FrontState> front_states_;
  Array<double> factors_;
  Array<double> inverses_;
  Array<JointRow> rows_;
  Array<double> diagonal_;
  Array<RowLaw> laws_;
  Array<RowState> states_;
  Array<double> goals_;
  Array<double> unknowns_;
  Array<double> mobilities_;
  Array<Double6> trial_changes_;
  Array<Double6> exerted_;
};

}  // namespace scree
