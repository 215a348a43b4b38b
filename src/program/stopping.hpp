// Requests to stop a run: signals, and the limit on wall-clock time.
#pragma once

#include <string>

namespace scree {

/// Seconds, from "HH:MM:SS" or "D-HH:MM:SS". Throws InputError.
double parse_wall_time(const std::string& text);

/// Installs a handler by which this signal requests a stop. A second SIGINT ends the process.
void listen_for(int signal);

/// Whether this process has received such a signal.
bool has_been_signalled();

/// Decides on one rank whether the run should stop. Times are seconds since the run began.
class StopCondition {
 public:
  /// `limit` is the wall time, or 0 for no limit.
  explicit StopCondition(double limit) : limit_(limit) {}

  void note_step(double seconds);
  void note_checkpoint(double seconds) { checkpoint_seconds_ = seconds; }

  /// Whether a signal has arrived, or there may not be time to finish this step, take another, and
  /// write a checkpoint.
  [[nodiscard]] bool should_stop(double now) const;

 private:
  double limit_;
  double step_seconds_ = 0;  ///< of the slowest recent step, with its output
  double checkpoint_seconds_ = 0;
};

}  // namespace scree
