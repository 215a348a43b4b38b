#include "src/step/clock.hpp"

#include "src/scene/round_numbers.hpp"

namespace scree {

Clock::Clock(const Model& model, const ClockState& state)
    : is_given_(model.scene.step > 0),
      period_(is_given_ ? model.scene.step : 10 * power_of_ten_below(model.longest_step)),
      state_(state) {
  if (state_.step > 0) return;
  // Nothing is known of the motion yet, so an adaptive step begins short.
  fit(model.longest_part / (is_given_ ? 1 : 16));
  state_.last_kick = model.longest_step;
}

double Clock::end() const {
  return time_at(is_given_ ? ticks_a_period : state_.ticks + state_.step);
}

double Clock::progress() const { return is_given_ ? share_of(state_.ticks) : 0; }

double Clock::share_of_rest() const {
  return is_given_ ? share_of(state_.step, ticks_a_period - state_.ticks) : 1;
}

bool Clock::fit(double most) {
  constexpr std::uint64_t shortest = ticks_a_period / 100'000;
  const std::uint64_t before = state_.step;
  for (std::uint64_t decade = ticks_a_period; decade > shortest; decade /= 10) {
    for (const std::uint64_t parts : {1, 2, 4, 5, 8}) {
      if (state_.ticks % (decade / parts) != 0) continue;
      state_.step = decade / parts;
      if (step() <= most * (1 + 1e-12)) return state_.step != before;
    }
  }
  return state_.step != before;
}

void Clock::advance() {
  state_.last_kick = kick();
  state_.last_step = state_.step;
  state_.ticks += state_.step;
  state_.periods += state_.ticks / ticks_a_period;
  state_.ticks %= ticks_a_period;
}

}  // namespace scree
