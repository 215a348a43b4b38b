// Finds jams: a prescribed motion, or a motor without a largest effort, that leaves rigid bodies no
// room. The step's problem then has no solution, and its forces are whatever the sweeps have
// reached.
//
// A load that is unusually large is put to a trial: many more sweeps, whose result is thrown away.
// It is a jam if the load grows all through that trial, does so again once the motion has gone on
// by ten times the overlap that is allowed, and has run away meanwhile. docs/theory/step-control.md
// has the numbers.
#pragma once

#include <optional>
#include <string>
#include <tuple>

#include "src/step/solver.hpp"

namespace scree {

class JamWatch {
 public:
  /// All of them must outlive it.
  JamWatch(const Model& model, const Clock& clock, const NamedBodies& named, const Joints& joints,
           const JamState& state);

  [[nodiscard]] const JamState& state() const { return state_; }
  [[nodiscard]] bool is_suspected() const { return state_.until > 0; }
  [[nodiscard]] bool is_found() const { return is_found_; }

  /// Collective. Before a solve, which it may put to the trial.
  void try_loads(Solver& solver, const Rules& rules, const Circumstances& circumstances);
  /// Collective. After the solve that is the run's `number`-th.
  void note_solve(Solver& solver, const Rules& rules, const Solution& solution,
                  std::uint64_t number);

  /// Once it is found, with the force on the worst contact in N. It is no jam after all if no
  /// prescribed motion has the power to squeeze that contact.
  bool confirm(double largest_force);
  /// Whether a prescribed motion did work in the last solve.
  [[nodiscard]] bool is_driven() const { return pusher_.power > 0; }
  [[nodiscard]] std::string name_of_pusher() const;
  /// What first wedged bodies that then got free, if anything has.
  [[nodiscard]] const std::string& wedging() const { return wedging_; }
  /// What to tell the user, given the contact that suffers most.
  [[nodiscard]] std::string message(const TouchingPair& worst) const;

  /// Whether the solve of this number should measure its load, which spares `note_solve` a wait.
  [[nodiscard]] bool may_want_load(std::uint64_t number) const;

 private:
  /// What does the most work. With neither a body nor a joint, it is the periodic cell.
  struct Pusher {
    double power = 0;  ///< W
    Index body = no_index;
    Index joint = no_index;

    /// The stronger; of equals, bodies come before joints, and then the first in the scene.
    friend Pusher combine(const Pusher& a, const Pusher& b) {
      if (!(a.power > 0) || !(b.power > 0)) return a.power > 0 ? a : (b.power > 0 ? b : Pusher{});
      return std::tuple(-a.power, a.body, a.joint) < std::tuple(-b.power, b.body, b.joint) ? a : b;
    }
  };

  [[nodiscard]] Pusher find_pusher(const Solver& solver, const Solution& solution) const;
  [[nodiscard]] double power_of_cell(const Rules& rules, const CellLoad& load) const;
  /// Ends a suspicion.
  void let_go(double cleared_load);

  const Model& model_;
  const Clock& clock_;
  const NamedBodies& named_;
  const Joints& joints_;
  JamState state_;
  bool has_been_driven_ = false;
  Pusher pusher_;
  std::string wedging_;
  bool is_found_ = false;
  double squeeze_ = 0;  ///< m/s: in the trial that found it
};

}  // namespace scree
