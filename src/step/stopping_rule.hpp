// Decides how many sweeps each pass takes. docs/theory/step-control.md derives the rule.
#pragma once

#include "kernels/bodies/rules.hpp"
#include "kernels/solve/contact_law.hpp"
#include "src/step/cell_set.hpp"
#include "src/step/model.hpp"
#include "src/step/state.hpp"

namespace scree {

/// The inputs of a solve from the rest of the run. All but `accelerations` are the same on every
/// rank.
struct SolveContext {
  ControlState control;
  std::uint64_t contacts = 0;
  double kinetic_energy = 0;  ///< J
  double last_step = 0;       ///< s
  bool wants_load = false;    ///< whether to fill in `Solution::load`
  bool has_sleepers = false;
  Span<const Row> accelerations;  ///< of this rank: see SolverBodies
  CellDrive cell;
};

/// The stopping rule of one solve. It takes the same decisions on every rank.
class StoppingRule {
 public:
  StoppingRule(const Model& model, bool is_stackable, const Rules& rules,
               const SolveContext& solve_context);

  /// Whether a hundred sweeps cost no more than the rest of the step.
  [[nodiscard]] bool is_small() const { return affordable(1, 100) == 100; }

  /// Whether there will be enough sweeps for `SpringSettings::is_exact`, given the largest ω h of a
  /// spring and the largest load. `has_rigid` says that some contacts may have no spring.
  bool can_follow_springs(double phase, double load, bool has_rigid);
  /// The same for bonds; call it after `can_follow_springs`. An adaptive step leaves them enough.
  bool can_follow_bonds(double phase);

  // The velocity pass.
  /// The sweep after which to test next.
  [[nodiscard]] int next_test(int sweeps) const;
  /// Whether a test after so many sweeps needs the largest load.
  [[nodiscard]] bool wants_load(int sweeps) const;
  /// Records the largest load, in m/s: see FindLargestLoad. The first is that of the warm start.
  void note_load(double load);
  /// Whether touching contacts without an impulse should be given one: see SeedImpulses.
  [[nodiscard]] bool wants_seeds() const { return is_first_ && may_correct(); }
  /// Whether a coarse correction is due after a test at so many sweeps.
  [[nodiscard]] bool wants_coarse_correction(int sweeps) const;
  /// `change` is what `CoarseCorrection::find` returns.
  void note_coarse_correction(int sweeps, double change);
  /// Records that the solve restarts. It then takes no coarse corrections.
  void note_divergence();
  [[nodiscard]] bool is_met(int sweeps, double residual) const;
  /// The number of sweeps after which to give up.
  [[nodiscard]] int most_sweeps() const;
  /// The sweeps that the loads so far need; 0 if the scene fixes the number of sweeps.
  [[nodiscard]] int sweeps_for_load() const { return min(for_load_, needed_sweeps()); }
  [[nodiscard]] float damping() const;

  // The position correction.
  /// See `PassSettings::most_left`.
  [[nodiscard]] float overlap_left() const;
  /// The sweeps to begin with, after a velocity pass of so many `sweeps`.
  [[nodiscard]] int correction_sweeps(int sweeps) const;
  [[nodiscard]] bool chooses_corrections() const { return settings_->push_iterations < 0; }
  /// If they are chosen: how many sweeps to add, after `done` have left this residual.
  [[nodiscard]] int more_corrections(int done, double residual) const;

 private:
  [[nodiscard]] bool may_correct() const;
  /// Whether coarse corrections carry the load, which leaves the sweeps less to do.
  [[nodiscard]] bool corrects() const;
  [[nodiscard]] bool is_load_carried() const;
  [[nodiscard]] int needed_sweeps() const;
  [[nodiscard]] int wanted_sweeps() const;
  /// The sweeps, up to `most`, that fit a budget of `times` × 50,000 contacts × sweeps.
  [[nodiscard]] int affordable(double times, int most) const;

  const SolverSettings* settings_;
  bool is_stackable_;
  bool has_weight_to_carry_;  ///< by contacts alone, which is what coarse corrections are for
  int most_chosen_;
  double contacts_;
  double tolerance_;
  double overlap_speed_;   ///< m/s: the allowed overlap ÷ the step
  double allowed_change_;  ///< a coarse correction this small may be the last
  bool is_quasi_static_;
  bool has_wave_;
  bool is_first_;  ///< whether this is the run's first solve
  double first_load_ = -1;
  int for_load_ = 0;
  int for_springs_ = 0;  ///< sweeps for springs and bonds; 0 unless they are solved exactly
  bool has_rigid_ = true;
  bool has_diverged_ = false;
  int corrected_at_ = 0;      ///< the sweeps before the last coarse correction, or 0
  double change_ = infinity;  ///< the size of the last coarse correction
};

}  // namespace scree
