// Finds joints that contradict each other.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/scene/scene.hpp"
#include "src/step/report.hpp"

namespace scree {

/// Tracks each joint's position error. An initial error shrinks steadily, so one that persists
/// suggests constraints that cannot all be met.
class JointErrorMonitor {
 public:
  /// The scene must outlive it.
  explicit JointErrorMonitor(const Scene& scene);

  /// Call it once per step. It returns at most one warning in a run.
  std::optional<std::string> check(const StepReport& report);

 private:
  struct Watched {
    double allowed = 0;       ///< m: the largest error at which the joint counts as closed
    double error_then = 0;    ///< the error when it last came apart, or closed a little
    std::uint64_t steps = 0;  ///< since then; 0 while it is closed
  };

  [[nodiscard]] std::string warning(const StepReport& report) const;

  const Scene& scene_;
  std::vector<Watched> joints_;
  bool has_warned_ = false;
};

}  // namespace scree
