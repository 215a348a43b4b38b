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

  /// After a step with these contacts and this solution. The next one will be planned from the
  /// `report`.
  void choose(const ContactTotals& last, const Solution& solved, const NamedBodies& named,
              const StepReport& report);
  /// Shortens the coming step if it is too long for its contacts. Then it returns true, and the
  /// step must be planned again.
  bool shorten_for(const ContactTotals& coming);
  /// Likewise if its solution shows it to be too long for an elastic impact or wave.
  bool shorten_for(const Solution& solved);
  /// Likewise if it is longer than this.
  bool shorten_to(double most);
  /// `may_be_jammed` says that more effort would most likely be in vain.
  void note_solve(const Solution& solved, bool may_be_jammed);
  /// To be told the largest overlap with which each step begins. Returns whether it has grown.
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
