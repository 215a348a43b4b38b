// When a step's passes have swept enough. docs/accuracy.md derives the rule for chosen sweeps.
#pragma once

#include <vector>

#include "kernels/bodies/rules.hpp"
#include "src/step/model.hpp"
#include "src/step/state.hpp"

namespace scree {

/// What a solve knows of the run. It is the same on every rank.
struct Circumstances {
  ControlState control;
  std::uint64_t contacts = 0;
  double kinetic_energy = 0;  ///< J
};

/// For one solve. It decides alike on every rank.
class StoppingRule {
 public:
  StoppingRule(const Model& model, bool is_stackable, const Rules& rules,
               const Circumstances& circumstances);

  /// Whether a hundred sweeps cost no more than the rest of the step.
  [[nodiscard]] bool is_small() const { return affordable(1, 100) == 100; }

  // The velocity pass.
  /// The sweep after which to test next.
  [[nodiscard]] int next_test(int sweeps) const;
  /// Whether a test after so many sweeps needs the largest load.
  [[nodiscard]] bool wants_load(int sweeps) const;
  /// m/s: see FindLargestLoad. The first is that of the warm start.
  void note_load(double load);
  /// Whether each test needs the impulses on the named bodies.
  [[nodiscard]] bool watches_walls() const { return watches_walls_; }
  void note_walls(int sweeps, std::vector<Screw> impulses);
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
  bool watches_walls_;
  int least_for_walls_ = 0;
  std::vector<Screw> on_walls_;  ///< at the last test
  int walls_noted_at_ = 0;
  bool are_walls_steady_ = true;
  double first_load_ = -1;
  int for_load_ = 0;
};

}  // namespace scree
