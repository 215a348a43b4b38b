// What is legal in a scene, but probably not what its author wants.
#pragma once

#include "src/program/joint_watch.hpp"
#include "src/step/simulation.hpp"

namespace scree {

/// How many grains memory must hold, those that will be poured included.
std::uint64_t most_grains(const Model& model);

/// The first rank prints it.
void warn(const std::string& warning, const Communicator& ranks);

/// Collective; the first rank prints. The simulation is at its start.
void print_warnings(const Model& model, const Simulation& simulation, const Communicator& ranks);

/// Warns, once each, of what goes wrong during a run without ending it.
class Watchman {
 public:
  Watchman(const Model& model, const Communicator& ranks)
      : model_(model),
        ranks_(ranks),
        was_blocked_(model.scene.grains.size()),
        joints_(model.scene) {}

  /// One that is blocked at the last step is told of again.
  void look_at_inlets(const Simulation& simulation, bool is_last);
  void look_at_joints(const StepReport& report);
  /// Collective.
  std::uint64_t count_fallen(const Simulation& simulation, const HostGrains& own);

 private:
  const Model& model_;
  Communicator ranks_;
  std::vector<bool> was_blocked_;
  JointWatch joints_;
  bool has_seen_a_fall_ = false;
};

}  // namespace scree
