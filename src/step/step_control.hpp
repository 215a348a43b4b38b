// Chooses the length of each step, from quantities that all ranks share. docs/accuracy.md has the
// limits and their reasons.
#pragma once

#include "src/step/clock.hpp"
#include "src/step/detection.hpp"

namespace scree {

class StepControl {
 public:
  /// The model and the clock must outlive it.
  StepControl(const Model& model, Clock& clock, const ControlState& state);

  [[nodiscard]] const ControlState& state() const { return state_; }

  /// After a step with these contacts, whose loads asked for so many sweeps. The next one will be
  /// planned from the `report`.
  void choose(const ContactTotals& last, int sweeps_for_load, const NamedBodies& named,
              const StepReport& report);
  /// Shortens the coming step if it is too long for its contacts. Then it returns true, and the
  /// step must be planned again.
  bool shorten_for(const ContactTotals& coming);
  void note_solve(int sweeps, bool has_converged) {
    state_.sweeps = sweeps;
    state_.is_jammed = !has_converged && model_.solver.chooses_sweeps;
  }
  /// The overlap with which a run begins is none of its doing.
  void begin_with(double overlap) { state_.overlap = overlap; }
  /// To be told the largest overlap with which each later step begins. Returns whether it has
  /// grown.
  bool note_overlap(double overlap);

 private:
  [[nodiscard]] double most_travel() const;
  [[nodiscard]] bool resolves_formulas(const StepReport& report) const;

  const Model& model_;
  Clock& clock_;
  bool is_on_;
  ControlState state_;
};

}  // namespace scree
