// Warnings about what is legal in a scene, but probably not what its author wants.
#pragma once

#include "src/run/joint_error_monitor.hpp"
#include "src/run/run_options.hpp"
#include "src/step/simulation.hpp"

namespace scree {

/// How many grains memory must hold, those that will be poured included.
std::uint64_t most_grains(const Model& model);

/// Watches a run for problems that do not end it, and warns of each once, on the first rank.
class RunMonitor {
 public:
  RunMonitor(const Model& model, const Communicator& ranks, Warn warn)
      : model_(model),
        ranks_(ranks),
        warn_(std::move(warn)),
        was_blocked_(model.scene.grains.size()),
        joints_(model.scene) {}

  void warn(const std::string& warning);
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  /// Collective.
  void check_start(const Simulation& simulation);
  /// Collective. Compares what the run has yet to write with the free space of its folder.
  void check_disk(const std::filesystem::path& folder, const StepReport& now);
  /// Warns when an inlet is first blocked, and again if it is blocked at the last step.
  void check_inlets(const Simulation& simulation, bool is_last);
  void check_joints(const StepReport& report);
  /// Call it after each step. Warns of wedged bodies, of steps too long for the bonds and, if the
  /// run chooses its sweeps, of lost accuracy.
  void check_accuracy(const Simulation& simulation, bool is_last);
  /// Call it at the end. Warns of unconverged steps in a run that does not choose its sweeps.
  void check_convergence(const Simulation& simulation);
  /// Collective.
  std::uint64_t count_fallen(const Simulation& simulation, const HostGrains& own);

 private:
  const Model& model_;
  Communicator ranks_;
  Warn warn_;
  std::vector<std::string> warnings_;
  std::vector<bool> was_blocked_;
  JointErrorMonitor joints_;
  bool has_seen_a_fall_ = false;
  bool has_doubted_ = false;
  bool has_doubted_bonds_ = false;
  bool has_seen_a_wedge_ = false;
};

}  // namespace scree
