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
  /// s: the length of the previous step. Before the first step, it is that step's own length.
  [[nodiscard]] double last_step() const {
    return state_.last_step > 0 ? seconds(state_.last_step) : step();
  }
  /// s: the mean of the last and the coming step, for which forces act. See `Rules::kick`.
  [[nodiscard]] double kick() const { return (last_step() + step()) / 2; }
  /// s: the `kick` of the last step, to which the contacts' stored impulses belong.
  [[nodiscard]] double last_kick() const { return state_.last_kick; }

  // The time at the end of the whole step that the coming step is part of.
  [[nodiscard]] double end() const;
  [[nodiscard]] double whole_step() const { return is_given_ ? period_ : step(); }
  /// The fraction of the whole step that has passed.
  [[nodiscard]] double progress() const;
  /// The coming step ÷ what is left of the whole step.
  [[nodiscard]] double share_of_rest() const;

  /// Sets the coming step to the longest length, up to `most`, that may begin at this time, or else
  /// to the shortest. Returns whether the length has changed.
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
