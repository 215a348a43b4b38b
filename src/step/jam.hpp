// Detects jams: a prescribed motion, or a motor without `max_effort`, that leaves rigid bodies no
// room. The step's problem then has no solution, and its forces grow with the number of sweeps.
//
// An unusually large load is put to a trial: many more sweeps, whose result is discarded. It is a
// jam if the load grows throughout that trial, does so again once the motion has gone on by ten
// times the allowed overlap, and has grown much between the two. docs/theory/step-control.md has
// the thresholds.
#pragma once

#include <optional>
#include <string>
#include <tuple>

#include "src/step/solver.hpp"

namespace scree {

class JamDetector {
 public:
  /// The model, clock, bodies and joints must outlive this object.
  JamDetector(const Model& model, const Clock& clock, const NamedBodies& named,
              const Joints& joints, const JamState& state);

  [[nodiscard]] const JamState& state() const { return state_; }
  [[nodiscard]] bool is_suspected() const { return state_.until > 0; }
  [[nodiscard]] bool is_found() const { return is_found_; }

  /// Collective. Called before a solve; runs the trial if the last load was unusually large.
  void try_loads(Solver& solver, const Rules& rules, const SolveContext& solve_context);
  /// Collective. Called after the run's `number`-th solve; records its load and its driver.
  void note_solve(Solver& solver, const Rules& rules, const Solution& solution,
                  std::uint64_t number);

  /// Checks a jam that has been found against the largest contact force, in N. Returns false, and
  /// forgets it, if no prescribed motion has the power to squeeze that contact.
  bool confirm(double largest_force);
  /// Whether a prescribed motion did work in the last solve.
  [[nodiscard]] bool is_driven() const { return driver_.power > 0; }
  [[nodiscard]] std::string name_of_driver() const;
  /// The name of the first driver that wedged bodies which then came free, or empty.
  [[nodiscard]] const std::string& wedging() const { return wedging_; }
  /// The error message, which names the most loaded or the deepest contact.
  [[nodiscard]] std::string message(const TouchingPair& worst) const;

  /// Whether the solve of this number should measure its load, which spares `note_solve` a wait.
  [[nodiscard]] bool may_want_load(std::uint64_t number) const;

 private:
  /// The kinematic body or motor that does the most work. With neither, it is the periodic cell.
  struct Driver {
    double power = 0;  ///< W
    Index body = no_index;
    Index joint = no_index;

    /// The stronger; of equals, bodies come before joints, and then the first in the scene.
    friend Driver combine(const Driver& a, const Driver& b) {
      if (!(a.power > 0) || !(b.power > 0)) return a.power > 0 ? a : (b.power > 0 ? b : Driver{});
      return std::tuple(-a.power, a.body, a.joint) < std::tuple(-b.power, b.body, b.joint) ? a : b;
    }
  };

  [[nodiscard]] Driver find_driver(const Solver& solver, const Solution& solution) const;
  [[nodiscard]] double power_of_cell(const Rules& rules, const CellLoad& load) const;
  /// No trial is run again until the load is four times `cleared_load`.
  void clear_suspicion(double cleared_load);

  const Model& model_;
  const Clock& clock_;
  const NamedBodies& named_;
  const Joints& joints_;
  JamState state_;
  bool has_been_driven_ = false;
  Driver driver_;
  std::string wedging_;
  bool is_found_ = false;
  double squeeze_ = 0;  ///< m/s: the closing speed that the last trial could not remove
};

}  // namespace scree
