// Solves all the joints of a mechanism at once and exactly, for given impulses of its contacts.
//
// So in every sweep the contacts feel the whole mechanism, however its masses differ. Bounded rows
// are found by pivoting: a row that leaves its bounds is put at one, and the rest is factored anew.
#pragma once

#include "kernels/joints/rows.hpp"
#include "kernels/joints/skyline.hpp"

namespace scree {

/// Views of the mechanisms that a rank solves.
struct MechanismArrays {
  Span<const MechanismRows> mechanisms;
  Span<const Index> members;
  Span<const JointRow> rows;
  Span<const SkylineRow> profile;  ///< its columns count from the first row of each mechanism
  Span<RowLaw> laws;
  Span<RowState> states;
  Span<double> factors;
  Span<double> unknowns;

  // One for each named body.
  Span<const SharedBody> bodies;
  Span<Screw> loads;    ///< of the contacts
  Span<Screw> changes;  ///< of velocity
};

class Mechanism {
 public:
  SCREE_INLINE Mechanism(const MechanismArrays& all, Index number)
      : all_(all), own_(all.mechanisms[number]) {}

  /// For new laws.
  SCREE_APART void prepare() const {
    bool has_lag = false;
    for (Index i = 0; i < own_.row_count; ++i) {
      state(i) = {.hold = hold_at_rest(law(i))};
      has_lag = has_lag || law(i).lag != 0;
    }
    if (has_lag) factor_from(0);
    for (Index i = 0; i < own_.row_count; ++i) {
      if (law(i).lag != 0) law(i).bias -= catching_up(i);
    }
    Index first_stale = has_lag ? own_.row_count : 0;
    for (Index i = 0; i < own_.row_count; ++i) {
      if (!is_possible(law(i), law(i).guess) || law(i).guess == state(i).hold) continue;
      state(i).hold = law(i).guess;
      first_stale = min(first_stale, i);
    }
    factor_from(first_stale);
  }

  /// Adds the joints' impulses to those of the contacts.
  ///
  /// This is Júdice and Pires's block pivoting. Changing all wrong rows at once is quick but may
  /// cycle, so while that does not lessen their number, only the last one changes.
  SCREE_APART void respond(Span<Screw> impulses) const {
    constexpr Index patience = 8;
    for (Index k = 0; k < own_.body_count; ++k) all_.loads[member(k)] = impulses[member(k)];
    Index fewest = no_index;
    Index in_vain = 0;
    for (Index attempt = 0;; ++attempt) {
      solve(impulses);
      // Rounding could make even that cycle. In the end no row is held anew, so all keep in bounds.
      const bool may_hold = attempt < 4 * (patience + own_.row_count);
      Index wrong = 0;
      for (Index i = 0; i < own_.row_count; ++i)
        wrong += right_hold(i, impulses, may_hold) != state(i).hold ? 1 : 0;
      if (wrong == 0) return;
      in_vain = wrong < fewest ? 0 : in_vain + 1;
      fewest = min(fewest, wrong);
      factor_from(change_holds(impulses, may_hold, in_vain < patience ? wrong : 1));
    }
  }

  /// Replaces each of `mobilities` that is not zero, one for each row, by that which is left of it
  /// under the present laws. These must have no bias.
  SCREE_APART void find_mobilities(Span<double> mobilities, Span<Screw> scratch) const {
    bool is_prepared = false;
    for (Index i = 0; i < own_.row_count; ++i) {
      if (mobilities[own_.first_row + i] == 0) continue;
      if (!is_prepared) prepare();
      is_prepared = true;
      for (Index k = 0; k < own_.body_count; ++k) all_.loads[member(k)] = {};
      exert(i, 1, all_.loads);
      solve(scratch);
      mobilities[own_.first_row + i] = max(change_of(i, scratch), 0.0);
    }
  }

  /// Redundant rows that disagree in the slightest pull at each other with vast impulses, which
  /// move nothing. This takes those out, and leaves the least that hold the bodies.
  SCREE_APART void drop_inner_strife() const {
    constexpr int passes = 4;
    const Span<double> x = unknowns();
    for (int pass = 0; pass < passes; ++pass) {
      for (Index i = 0; i < x.size; ++i) x[i] = state(i).softening * state(i).impulse;
      skyline().solve(x);
      bool has_mattered = false;
      for (Index i = 0; i < x.size; ++i) {
        has_mattered = has_mattered || std::fabs(x[i]) > 0.5 * std::fabs(state(i).impulse);
        state(i).impulse -= x[i];
      }
      if (!has_mattered) return;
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

  [[nodiscard]] SCREE_INLINE const JointRow& row(Index i) const {
    return all_.rows[own_.first_row + i];
  }
  [[nodiscard]] SCREE_INLINE RowLaw& law(Index i) const { return all_.laws[own_.first_row + i]; }
  [[nodiscard]] SCREE_INLINE RowState& state(Index i) const {
    return all_.states[own_.first_row + i];
  }
  [[nodiscard]] SCREE_INLINE bool is_held(Index i) const { return state(i).hold == Hold::held; }
  [[nodiscard]] SCREE_INLINE Index member(Index k) const {
    return all_.members[own_.first_body + k];
  }
  [[nodiscard]] SCREE_INLINE Span<double> unknowns() const {
    return all_.unknowns.part(own_.first_row, own_.row_count);
  }
  [[nodiscard]] SCREE_INLINE Skyline skyline() const {
    return {all_.profile.part(own_.first_row, own_.row_count), all_.factors};
  }
  [[nodiscard]] SCREE_INLINE Screw response(Index body, const Screw& impulse) const {
    return body == no_index ? Screw{} : all_.bodies[body].mobility.response(impulse);
  }

  /// The speed of the j-th row if just this one body moves.
  [[nodiscard]] SCREE_INLINE double speed_from(Index j, Index body, const Screw& velocity) const {
    if (body == no_index) return 0;
    if (row(j).bodies[0] == body) return dot(row(j).on[0], velocity);
    return row(j).bodies[1] == body ? dot(row(j).on[1], velocity) : 0;
  }

  /// A row that is not held has only a 1, on the diagonal.
  SCREE_APART void factor_from(Index first) const {
    // Alike on all rows, so that redundant ones share a load evenly.
    constexpr double give = 1e-10;
    const Skyline matrix = skyline();
    for (Index i = first; i < own_.row_count; ++i) {
      const Index a = row(i).bodies[0];
      const Index b = row(i).bodies[1];
      const Screw of_a = response(a, row(i).on[0]);
      const Screw of_b = response(b, row(i).on[1]);
      for (Index j = matrix.rows[i].first_column; j <= i; ++j) {
        matrix.at(i, j) =
            is_held(i) && is_held(j) ? speed_from(j, a, of_a) + speed_from(j, b, of_b) : 0;
      }
      const double diagonal = matrix.at(i, i);
      matrix.at(i, i) = is_held(i) ? diagonal * (1 + give) + law(i).compliance : 1;
      state(i).softening =
          diagonal * give + matrix.eliminate(i, diagonal * max(own_.least_pivot, give));
    }
  }

  /// No faster than half the motor's effort could stop it again, or it would swing about its goal.
  [[nodiscard]] SCREE_INLINE double catching_up(Index i) const {
    const Span<double> x = unknowns();
    for (Index j = 0; j < x.size; ++j) x[j] = j == i ? 1 : 0;
    skyline().solve(x);
    const double fastest = root(law(i).high * std::fabs(law(i).lag) / x[i]);
    return clamp(law(i).lag, -fastest, fastest);
  }

  SCREE_INLINE void exert(Index i, double impulse, Span<Screw> impulses) const {
    state(i).impulse = impulse;
    if (impulse == 0) return;
    for (Index end = 0; end < 2; ++end) {
      const Index body = row(i).bodies[end];
      if (body != no_index) impulses[body] = impulses[body] + row(i).on[end] * impulse;
    }
  }

  SCREE_INLINE void solve(Span<Screw> impulses) const {
    for (Index k = 0; k < own_.body_count; ++k) impulses[member(k)] = all_.loads[member(k)];
    const Span<double> x = unknowns();
    for (Index i = 0; i < x.size; ++i) {
      if (!is_held(i)) exert(i, state(i).hold == Hold::at_low ? law(i).low : law(i).high, impulses);
    }
    for (Index k = 0; k < own_.body_count; ++k)
      all_.changes[member(k)] = response(member(k), impulses[member(k)]);
    for (Index i = 0; i < x.size; ++i)
      x[i] = is_held(i) ? -(law(i).bias + speed_of(row(i), all_.changes)) : 0;
    skyline().solve(x);
    for (Index i = 0; i < x.size; ++i) {
      if (is_held(i)) exert(i, x[i], impulses);
    }
  }

  /// Of the row's speed.
  [[nodiscard]] SCREE_INLINE double change_of(Index i, Span<const Screw> impulses) const {
    double change = 0;
    for (Index end = 0; end < 2; ++end) {
      const Index body = row(i).bodies[end];
      if (body != no_index) change += dot(row(i).on[end], response(body, impulses[body]));
    }
    return change;
  }

  [[nodiscard]] SCREE_INLINE Hold right_hold(Index i, Span<const Screw> impulses,
                                             bool may_hold) const {
    if (is_held(i)) {
      if (state(i).impulse < law(i).low) return Hold::at_low;
      return state(i).impulse > law(i).high ? Hold::at_high : Hold::held;
    }
    if (!may_hold || law(i).low == law(i).high) return state(i).hold;
    const double change = change_of(i, impulses);
    const double speed = law(i).bias + change;
    const double rounding = 1e-9 * std::fabs(change);
    const bool lets_go = state(i).hold == Hold::at_low ? speed < -rounding : speed > rounding;
    return lets_go ? Hold::held : state(i).hold;
  }

  /// Mends the last `count` rows that are wrong, and returns the first of them.
  [[nodiscard]] SCREE_INLINE Index change_holds(Span<const Screw> impulses, bool may_hold,
                                                Index count) const {
    Index i = own_.row_count;
    while (count > 0) {
      const Hold hold = right_hold(--i, impulses, may_hold);
      count -= hold != state(i).hold ? 1 : 0;
      state(i).hold = hold;
    }
    return i;
  }

  const MechanismArrays& all_;
  MechanismRows own_;
};

struct PrepareMechanisms {
  MechanismArrays arrays;

  SCREE_INLINE void operator()(Index i) const { Mechanism(arrays, i).prepare(); }
};

struct SolveMechanisms {
  MechanismArrays arrays;
  Span<Screw> impulses;

  SCREE_INLINE void operator()(Index i) const { Mechanism(arrays, i).respond(impulses); }
};

struct FindMobilities {
  MechanismArrays arrays;
  Span<double> mobilities;
  Span<Screw> scratch;

  SCREE_INLINE void operator()(Index i) const {
    Mechanism(arrays, i).find_mobilities(mobilities, scratch);
  }
};

struct FindReactions {
  MechanismArrays arrays;

  SCREE_INLINE void operator()(Index i) const { Mechanism(arrays, i).drop_inner_strife(); }
};

}  // namespace scree
