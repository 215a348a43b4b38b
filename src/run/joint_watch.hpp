// Finds joints that contradict each other.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/scene/scene.hpp"
#include "src/step/report.hpp"

namespace scree {

/// A joint that began apart closes steadily. One that stays apart is asked for the impossible.
class JointWatch {
 public:
  /// The scene must outlive it.
  explicit JointWatch(const Scene& scene);

  /// Once for each step. It gives at most one warning in a run.
  std::optional<std::string> look_at(const StepReport& report);

 private:
  struct Watched {
    double allowed = 0;       ///< m: the error up to which it holds
    double error_then = 0;    ///< when it last came apart, or closed a little
    std::uint64_t steps = 0;  ///< since then; 0 while it holds
  };

  [[nodiscard]] std::string warning(const StepReport& report) const;

  const Scene& scene_;
  std::vector<Watched> joints_;
  bool has_warned_ = false;
};

}  // namespace scree
