// Solves all the joints of a mechanism at once and exactly, for given impulses of its contacts.
//
// So in every sweep the contacts see the inertia of the whole mechanism, whatever its mass ratios.
// Bounds are handled by pivoting: a row whose impulse leaves its bounds is fixed at one, and the
// rest is factored again.
#pragma once

#include "kernels/joints/frontal_matrix.hpp"
#include "kernels/joints/team.hpp"

namespace scree {

class Mechanism {
 public:
  SCREE_INLINE Mechanism(const MechanismArrays& all, const Team& team)
      : all_(all), team_(team), own_(all.mechanisms[team.number()]) {}

  /// Sets the initial holds and factors the mechanism. Call it whenever the rows' laws change.
  SCREE_NOINLINE void prepare() const {
    Index lags = 0;
    each_row([&](Index i) { lags += all_.laws[i].lag != 0 ? 1 : 0; });
    if (team_.sum(lags) > 0) {
      find_mobilities();
      each_row([&](Index i) {
        if (all_.laws[i].lag != 0) all_.laws[i].bias -= catching_up(i);
      });
    }
    begin_with([](const RowLaw& law) {
      return is_possible(law, law.guess) ? law.guess : hold_at_rest(law);
    });
  }

  /// Adds the joints' impulses to those of the contacts.
  ///
  /// This is Júdice and Pires's block pivoting. Switching all wrong rows at once is quick but may
  /// cycle, so once that stops reducing their number, only the last one is switched.
  SCREE_NOINLINE void respond(Span<Screw> impulses) const {
    constexpr Index patience = 8;
    Index fewest = no_index;
    Index in_vain = 0;
    for (Index attempt = 0;; ++attempt) {
      solve(all_.goals, [&](Index body) { return response(body, impulses[body]); });
      // Rounding could still cause a cycle. So in the end rows may only move onto their bounds.
      const bool may_hold = attempt < 4 * (patience + own_.end_row - own_.first_row);
      Index wrong = 0;
      Index last = 0;
      each_wrong_row(impulses, may_hold, [&](Index /*front*/, Index i, Hold /*right*/) {
        ++wrong;
        last = max(last, i);
      });
      wrong = team_.sum(wrong);
      if (wrong == 0) break;
      in_vain = wrong < fewest ? 0 : in_vain + 1;
      fewest = min(fewest, wrong);
      const Index first = in_vain < patience ? 0 : team_.largest(last);
      each_wrong_row(impulses, may_hold, [&](Index front, Index i, Hold right) {
        if (i < first) return;
        set_hold(i, right);
        all_.front_states[front].is_stale = true;
      });
      factor();
    }
    each_body([&](Index body) { impulses[body] = total_on(body, impulses); });
  }

  /// Finds each row's mobility, with all other rows held whose bounds allow that at rest.
  SCREE_NOINLINE void find_mobilities() const {
    begin_with([](const RowLaw& law) { return hold_at_rest(law); });
    downwards([&](Index front) { FrontalMatrix(all_, front).invert(); });
  }

  /// Puts the impulses of the last response into the rows' states.
  ///
  /// Redundant rows that disagree even slightly oppose each other with huge impulses, which move
  /// nothing. This removes those, and leaves the smallest impulses that hold the bodies.
  SCREE_NOINLINE void find_reactions() const {
    constexpr int passes = 4;
    const Span<double> x = all_.unknowns;
    each_row([&](Index i) { all_.states[i].impulse = x[i]; });
    for (int pass = 0; pass < passes; ++pass) {
      each_row([&](Index i) { x[i] = all_.states[i].softening * all_.states[i].impulse; });
      solve(x, [](Index /*body*/) { return Screw{}; });
      Index mattered = 0;
      each_row([&](Index i) {
        mattered += std::fabs(x[i]) > 0.5 * std::fabs(all_.states[i].impulse) ? 1 : 0;
        x[i] = all_.states[i].impulse -= x[i];
      });
      if (team_.sum(mattered) == 0) return;
    }
  }

 private:
  SCREE_INLINE static Hold hold_at_rest(const RowLaw& law) {
    return law.low < 0 ? (law.high > 0 ? Hold::held : Hold::at_high) : Hold::at_low;
  }
  SCREE_INLINE static bool is_possible(const RowLaw& law, Hold hold) {
    if (hold == Hold::held) return law.low < law.high;
    return hold == Hold::at_low ? law.low > -infinity
                                : hold == Hold::at_high && law.high < infinity;
  }

  template <class Work>
  SCREE_INLINE void each_row(const Work& work) const {
    team_.each(own_.first_row, own_.end_row, work);
  }
  template <class Work>
  SCREE_INLINE void each_body(const Work& work) const {
    team_.each(own_.first_body, own_.end_body,
               [&](Index k) SCREE_INLINE_LAMBDA { work(all_.members[k]); });
  }
  template <class Work>
  SCREE_INLINE void each_front(const Work& work) const {
    team_.each(all_.levels[own_.first_level], all_.levels[own_.end_level], work);
  }
  /// Calls `work` for each front, after its children.
  template <class Work>
  SCREE_INLINE void upwards(const Work& work) const {
    for (Index level = own_.first_level; level < own_.end_level; ++level)
      team_.each(all_.levels[level], all_.levels[level + 1], work);
  }
  /// Calls `work` for each front, before its children.
  template <class Work>
  SCREE_INLINE void downwards(const Work& work) const {
    for (Index level = own_.end_level; level > own_.first_level; --level)
      team_.each(all_.levels[level - 1], all_.levels[level], work);
  }

  [[nodiscard]] SCREE_INLINE Screw response(Index body, const Screw& impulse) const {
    return all_.bodies[body].mobility.response(impulse);
  }
  [[nodiscard]] SCREE_INLINE Screw total_on(Index body, Span<const Screw> loads) const {
    return (Double6::at(&loads[body]) + all_.exerted[body]).screw();
  }

  SCREE_INLINE void set_hold(Index i, Hold hold) const {
    const RowLaw& law = all_.laws[i];
    all_.states[i].hold = hold;
    all_.goals[i] = hold == Hold::held ? -law.bias : (hold == Hold::at_low ? law.low : law.high);
  }

  /// Gives each row the hold that its law suggests, and factors all fronts.
  template <class HoldOf>
  SCREE_INLINE void begin_with(const HoldOf& hold_of) const {
    each_front([&](Index number) {
      const Front& front = all_.fronts[number];
      bool has_bounds = false;
      for (Index i = front.first_row; i < front.first_row + front.row_count; ++i) {
        const RowLaw& law = all_.laws[i];
        all_.unknowns[i] = 0;
        set_hold(i, hold_of(law));
        has_bounds =
            has_bounds || (law.low < law.high && (law.low > -infinity || law.high < infinity));
      }
      all_.front_states[number] = {.has_bounds = has_bounds};
    });
    factor();
  }

  /// Factors the stale fronts and all their ancestors.
  SCREE_NOINLINE void factor() const {
    upwards([&](Index front) {
      bool& is_stale = all_.front_states[front].is_stale;
      for (const Index child : all_.fronts[front].children)
        is_stale = is_stale || (child != no_index && all_.front_states[child].is_stale);
      if (is_stale) FrontalMatrix(all_, front).factor(own_.least_pivot);
    });
    each_front([&](Index front) { all_.front_states[front].is_stale = false; });
  }

  /// Finds the `unknowns`, and what they have `exerted`. The goals may be the unknowns' own array.
  template <class ChangeOf>
  SCREE_INLINE void solve(Span<const double> goals, const ChangeOf& change_without_joints) const {
    each_body([&](Index body) SCREE_INLINE_LAMBDA {
      all_.changes[body] = Double6::of(change_without_joints(body));
      all_.exerted[body] = {};
    });
    substitute(goals.data);
  }

  SCREE_NOINLINE void substitute(const double* goals) const {
    upwards([&](Index front)
                SCREE_INLINE_LAMBDA { FrontalMatrix(all_, front).substitute_forwards(goals); });
    downwards([&](Index front)
                  SCREE_INLINE_LAMBDA { FrontalMatrix(all_, front).substitute_backwards(); });
  }

  /// The speed at which a motor makes up its lag. It is limited to what half the motor's effort
  /// could brake again, or the motor would oscillate about its target.
  [[nodiscard]] SCREE_INLINE double catching_up(Index i) const {
    const RowLaw& law = all_.laws[i];
    const double fastest =
        min(root(law.high * std::fabs(law.lag) * all_.mobilities[i]), law.most_lag);
    return clamp(law.lag, -fastest, fastest);
  }

  /// The hold that row `i` should have, given the last solve.
  [[nodiscard]] SCREE_INLINE Hold right_hold(Index i, Span<const Screw> loads,
                                             bool may_hold) const {
    const RowLaw& law = all_.laws[i];
    const Hold hold = all_.states[i].hold;
    if (hold == Hold::held) {
      if (all_.unknowns[i] < law.low) return Hold::at_low;
      return all_.unknowns[i] > law.high ? Hold::at_high : Hold::held;
    }
    if (!may_hold || law.low == law.high) return hold;
    double change = 0;
    for (Index end = 0; end < 2; ++end) {
      const Index body = all_.rows[i].bodies[end];
      if (body != no_index)
        change += dot(all_.rows[i].on[end], response(body, total_on(body, loads)));
    }
    const double speed = law.bias + change;
    const double rounding = 1e-9 * std::fabs(change);
    const bool lets_go = hold == Hold::at_low ? speed < -rounding : speed > rounding;
    return lets_go ? Hold::held : hold;
  }

  /// Calls `visit(front, row, right hold)` for each row whose hold the last solve has proved wrong.
  template <class Visit>
  SCREE_INLINE void each_wrong_row(Span<const Screw> loads, bool may_hold,
                                   const Visit& visit) const {
    each_front([&](Index number) {
      if (!all_.front_states[number].has_bounds) return;
      const Front& front = all_.fronts[number];
      for (Index i = front.first_row; i < front.first_row + front.row_count; ++i) {
        const Hold right = right_hold(i, loads, may_hold);
        if (right != all_.states[i].hold) visit(number, i, right);
      }
    });
  }

  const MechanismArrays& all_;
  Team team_;
  MechanismRows own_;
};

/// Gives each mechanism a team of threads.
struct MechanismTeams {
  MechanismArrays arrays;
  Index team_size;

  [[nodiscard]] SCREE_INLINE Index thread_count() const {
    return arrays.mechanisms.size * team_size;
  }
  template <class Work>
  SCREE_INLINE void run(Index thread, const Work& work) const {
    const Team team(thread, team_size);
    if (team.takes_part()) work(Mechanism(arrays, team));
  }
};

struct PrepareMechanisms {
  MechanismTeams teams;

  SCREE_INLINE void operator()(Index thread) const {
    teams.run(thread, [](const Mechanism& mechanism) { mechanism.prepare(); });
  }
};

struct SolveMechanisms {
  MechanismTeams teams;
  Span<Screw> impulses;

  SCREE_INLINE void operator()(Index thread) const {
    teams.run(thread, [&](const Mechanism& mechanism) { mechanism.respond(impulses); });
  }
};

struct FindMobilities {
  MechanismTeams teams;
  Span<const std::uint8_t> are_wanted;  ///< for each mechanism

  SCREE_INLINE void operator()(Index thread) const {
    if (are_wanted[thread / teams.team_size] == 0) return;
    teams.run(thread, [](const Mechanism& mechanism) { mechanism.find_mobilities(); });
  }
};

struct FindReactions {
  MechanismTeams teams;

  SCREE_INLINE void operator()(Index thread) const {
    teams.run(thread, [](const Mechanism& mechanism) { mechanism.find_reactions(); });
  }
};

}  // namespace scree
