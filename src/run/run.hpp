// Runs a scene from its start, or its checkpoint, to its results. The program and the public
// library both drive a Run: `begin`, then `step` and `pause` in turn, then `end`.
#pragma once

#include <functional>
#include <optional>

#include "src/run/run_output.hpp"

namespace scree {

/// Every member but the accessors is collective. A Failure is noted in the summary, and ends the
/// run.
class Run {
 public:
  /// `load` returns the scene, and must not communicate between ranks. Only the first rank calls
  /// `warn`.
  Run(const std::function<Scene()>& load, const DeviceRequest& device_request,
      const Destination& destination, const Communicator& ranks, const Warn& warn);

  /// Warns of what is doubtful in the scene, and records its first state.
  void begin();
  /// Takes one step. `wants_to_stop` is called late in it, and the answers of all ranks are
  /// combined at its end.
  void step(const std::function<bool()>& wants_to_stop = {});
  /// Call it after every step but the last. Returns whether any rank wants to stop. If none does,
  /// it writes the checkpoint and the summary that are due.
  bool pause();
  /// Writes the last results. An unfinished run gets the status "stopped", and a checkpoint.
  void end();

  [[nodiscard]] bool is_finished() const { return is_finished_; }
  [[nodiscard]] Launch& launch() { return launch_; }
  [[nodiscard]] const StepReport& report() { return launch_.simulation().report(); }
  /// Wall-clock seconds since construction.
  [[nodiscard]] double seconds() const { return clock_.total_seconds(); }
  [[nodiscard]] double checkpoint_seconds() const {
    return output_ ? output_->checkpoint_seconds() : 0;
  }

 private:
  enum PauseAction : std::uint8_t { go_on, sum_up, stop };

  /// Runs `work`, timed as output unless it enters another phase. A Failure is noted in the summary
  /// and rethrown.
  void attempt(const std::function<void()>& work);

  Communicator ranks_;
  PhaseClock clock_;
  std::optional<ResultsFolder> claim_;  ///< the locked folder, until `output_` takes it over
  std::optional<Checkpoint> resumed_;
  Launch launch_;
  RunMonitor monitor_;
  std::optional<RunOutput> output_;
  bool is_finished_ = false;
  std::uint64_t pause_action_ = go_on;  ///< the maximum over all ranks, for the next `pause`
  Reduction vote_;
};

}  // namespace scree
