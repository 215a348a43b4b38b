// Decides what a run writes into its folder, and when.
#pragma once

#include "src/results/recorder.hpp"
#include "src/run/launch.hpp"
#include "src/run/warnings.hpp"

namespace scree {

/// Every member that is not const is collective.
class RunOutput {
 public:
  /// `launch` and `monitor` must outlive it.
  RunOutput(Launch& launch, RunMonitor& monitor, ResultsFolder folder, bool overwrite,
            const std::optional<Checkpoint>& resumed);

  [[nodiscard]] const ResultsFolder& folder() const { return recorder_.folder(); }
  [[nodiscard]] bool keeps_checkpoints() const { return checkpoints_.is_on(); }
  [[nodiscard]] bool checkpoint_is_due() const { return checkpoints_.is_due(report(), false); }
  /// Decided by this rank's own wall clock, so ranks may disagree.
  [[nodiscard]] bool summary_is_due() const { return now() >= next_summary_; }
  /// How long the last checkpoint took to write; 0 before the first.
  [[nodiscard]] double checkpoint_seconds() const { return checkpoint_seconds_; }

  /// Writes the rows and snapshots that are due at the present step.
  void record(bool last);
  void save_checkpoint();
  void write_final();
  void write_summary(const std::string& status, const std::string& error = "");

 private:
  [[nodiscard]] const StepReport& report() const { return simulation_.report(); }
  [[nodiscard]] double now() const { return context_.clock.total_seconds(); }

  RankContext context_;
  const Model& model_;
  Simulation& simulation_;
  RunMonitor& monitor_;
  std::uint64_t first_step_;
  Recorder recorder_;
  Schedule checkpoints_;
  double next_summary_ = 0;
  double checkpoint_seconds_ = 0;
};

}  // namespace scree
