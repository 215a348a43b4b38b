// The simulated time, and the length of the coming step.
//
// Time is counted in whole periods and in ticks, so no error builds up. A period is `time.step` if
// the scene gives one, and otherwise a power of ten. A step is 1, 1.25, 2, 2.5 or 5 times a power
// of ten of those, and begins at a multiple of its own length. So steps meet all round times.
//
// What users call a step is a *whole step* here: a period if the scene gives it, however it is
// divided, and otherwise each step. Formulas, pours, sinks and results know only whole steps.
#pragma once

#include <cstdint>

#include "src/step/model.hpp"
#include "src/step/state.hpp"

namespace scree {

class Clock {
 public:
  Clock(const Model& model, const ClockState& state);

  [[nodiscard]] const ClockState& state() const { return state_; }
  [[nodiscard]] double time() const { return time_at(state_.ticks); }
  [[nodiscard]] double step() const { return seconds(state_.step); }
  /// The first step is taken to follow one of its own length.
  [[nodiscard]] double last_step() const {
    return state_.last_step > 0 ? seconds(state_.last_step) : step();
  }
  /// See `Rules::kick`.
  [[nodiscard]] double kick() const { return (last_step() + step()) / 2; }
  /// That of the last step, whose impulses the contacts have.
  [[nodiscard]] double last_kick() const { return state_.last_kick; }

  // Of the whole step that the coming one belongs to.
  [[nodiscard]] double end() const;
  [[nodiscard]] double whole_step() const { return is_given_ ? period_ : step(); }
  /// The share of it that has passed.
  [[nodiscard]] double progress() const;
  /// The coming step's share of what is left of it.
  [[nodiscard]] double share_of_rest() const;

  /// Gives the coming step the longest length that can begin now and is at most this, or else the
  /// shortest. Returns whether that is another.
  bool fit(double most);
  void advance();

 private:
  static constexpr std::uint64_t ticks_a_period = 10'000'000'000;

  [[nodiscard]] static double share_of(std::uint64_t ticks, std::uint64_t all = ticks_a_period) {
    return static_cast<double>(ticks) / static_cast<double>(all);
  }
  [[nodiscard]] double seconds(std::uint64_t ticks) const { return period_ * share_of(ticks); }
  [[nodiscard]] double time_at(std::uint64_t ticks) const {
    return (static_cast<double>(state_.periods) + share_of(ticks)) * period_;
  }

  bool is_given_;  ///< whether the scene gives the period, which is then the whole step
  double period_;
  ClockState state_;
};

}  // namespace scree
