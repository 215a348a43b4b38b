// Chooses the length of each step, from quantities that all ranks share.
// docs/theory/step-control.md has the limits and their reasons.
#pragma once

#include "src/step/clock.hpp"
#include "src/step/solver.hpp"

namespace scree {

class StepControl {
 public:
  /// The model and the clock must outlive it.
  StepControl(const Model& model, Clock& clock, const ControlState& state);

  [[nodiscard]] const ControlState& state() const { return state_; }

  /// Chooses the next step, from the contacts and the solution of the last one. The next step will
  /// be planned from `report`.
  void choose(const ContactTotals& last, const Solution& solved, const NamedBodies& named,
              const StepReport& report);
  /// Shortens the coming step if its contacts travel too far in it. Returns true if so, and the
  /// step must then be planned again.
  bool shorten_for(const ContactTotals& coming);
  /// The same, if the solution shows the step to be too long for elastic contacts or bonds.
  bool shorten_for(const Solution& solved);
  /// The same, if the step is longer than `most`.
  bool shorten_to(double most);
  /// Records how a solve ended. `may_be_jammed` says that more sweeps would most likely not help.
  void note_solve(const Solution& solved, bool may_be_jammed);
  /// Updates the caution factor from the largest overlap at the start of a step. Returns whether
  /// that overlap has grown.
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
