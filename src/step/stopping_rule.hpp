// When a step's passes have swept enough. docs/accuracy.md derives the rule for chosen sweeps.
#pragma once

#include "kernels/bodies/rules.hpp"
#include "src/step/model.hpp"
#include "src/step/state.hpp"

namespace scree {

/// For one solve. It decides alike on every rank.
class StoppingRule {
 public:
  /// `contacts` counts those of all ranks.
  StoppingRule(const Model& model, bool is_stackable, const Rules& rules, std::uint64_t contacts,
               const ControlState& control);

  /// Whether a hundred sweeps cost no more than the rest of the step.
  [[nodiscard]] bool is_small() const { return affordable(1, 100) == 100; }

  // The velocity pass.
  /// The sweep after which to test next.
  [[nodiscard]] int next_test(int sweeps) const;
  /// Whether a test after so many sweeps needs the largest load.
  [[nodiscard]] bool wants_load(int sweeps) const;
  /// m/s: see FindLargestLoad. The first is that of the warm start.
  void note_load(double load);
  [[nodiscard]] bool is_met(int sweeps, double residual) const;
  /// After which to give up.
  [[nodiscard]] int most_sweeps() const;
  /// What the loads so far ask for; 0 unless sweeps are chosen.
  [[nodiscard]] int sweeps_for_load() const { return for_load_; }
  [[nodiscard]] float damping() const;

  // The position correction.
  /// See `PassSettings::most_left`.
  [[nodiscard]] float overlap_left() const;
  /// After a velocity pass of so many sweeps.
  [[nodiscard]] int correction_sweeps(int sweeps) const;
  [[nodiscard]] bool chooses_corrections() const { return settings_->push_iterations < 0; }
  /// If so, how many to add to those that have left this residual.
  [[nodiscard]] int more_corrections(int done, double residual) const;

 private:
  [[nodiscard]] int wanted_sweeps() const;
  /// The sweeps, up to `most`, that take no more than so many times a small scene's step.
  [[nodiscard]] int affordable(double times, int most) const;

  const SolverSettings* settings_;
  bool is_stackable_;
  int most_chosen_;
  double contacts_;
  double tolerance_;
  double overlap_speed_;  ///< m/s: that would make the allowed overlap in one step
  double first_load_ = -1;
  int for_load_ = 0;
};

}  // namespace scree
