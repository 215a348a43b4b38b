// Which steps an output is written at.
#pragma once

#include <cmath>

#include "src/step/report.hpp"

namespace scree {

/// An output is due at the start, at the last step, and at the first step that reaches each
/// multiple of its interval.
class Schedule {
 public:
  /// An interval of 0 is never due.
  explicit Schedule(double interval) : interval_(interval) {}

  [[nodiscard]] bool is_on() const { return interval_ > 0; }

  [[nodiscard]] bool is_due(const StepReport& report, bool last) const {
    if (!is_on()) return false;
    return report.step == 0 || last || interval_ <= report.length ||
           intervals_within(report.time) > intervals_within(report.time_before);
  }

 private:
  [[nodiscard]] double intervals_within(double time) const {
    // A time that falls short of a multiple only by rounding error counts as reaching it.
    constexpr double leniency = 1 + 1e-14;
    return std::floor(time / interval_ * leniency);
  }

  double interval_;
};

}  // namespace scree
