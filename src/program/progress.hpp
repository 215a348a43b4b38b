// The progress line of a run.
#pragma once

#include <cstdint>

#include "src/step/model.hpp"
#include "src/step/report.hpp"

namespace scree {

/// A terminal gets one line that is redrawn; a log gets a new line now and then.
class Progress {
 public:
  /// `now` is in wall-clock seconds, here and below.
  Progress(const Model& model, bool shown, std::uint64_t first_step, double now);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void update(const StepReport& report, double now, bool last);

 private:
  const Model& model_;
  bool shown_;
  bool on_terminal_;
  bool line_is_open_ = false;
  double shown_at_;
  std::uint64_t first_step_;
  std::uint64_t shown_step_;
  double seconds_per_step_ = 0;
};

}  // namespace scree
