// Charges wall-clock time to the phases of a run.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <utility>

namespace scree {

enum class Phase : std::uint8_t { setup, detect, solve, exchange, output };

/// Time is charged to the innermost open Scope, or to the set-up if there is none.
class PhaseClock {
 public:
  class Scope {
   public:
    Scope(PhaseClock& clock, Phase phase) : clock_(clock), outer_(clock.switch_to(phase)) {}
    ~Scope() { clock_.switch_to(outer_); }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    PhaseClock& clock_;
    Phase outer_;
  };

  [[nodiscard]] Scope enter(Phase phase) { return {*this, phase}; }

  [[nodiscard]] double seconds(Phase phase) const {
    return seconds_[static_cast<std::size_t>(phase)] + (phase == current_ ? since(switched_) : 0);
  }
  [[nodiscard]] double total_seconds() const { return since(started_); }

 private:
  using Clock = std::chrono::steady_clock;

  static double since(Clock::time_point then) {
    return std::chrono::duration<double>(Clock::now() - then).count();
  }
  Phase switch_to(Phase phase) {
    seconds_[static_cast<std::size_t>(current_)] += since(switched_);
    switched_ = Clock::now();
    return std::exchange(current_, phase);
  }

  Clock::time_point started_ = Clock::now();
  Clock::time_point switched_ = started_;
  Phase current_ = Phase::setup;
  std::array<double, 5> seconds_{};
};

}  // namespace scree
