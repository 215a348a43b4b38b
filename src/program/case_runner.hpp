// Runs the cases of a sweep, side by side on groups of ranks.
#pragma once

#include <chrono>
#include <vector>

#include "src/program/commands.hpp"
#include "src/program/stopping.hpp"
#include "src/sweep/case_folder.hpp"
#include "src/sweep/sweep_folder.hpp"

namespace scree {

class CaseRunner {
 public:
  /// Collective. The `options` are those of the whole sweep, whose wall time counts from now.
  /// Throws InputError.
  CaseRunner(const Options& options, const SweepRequest& request, std::optional<int> ranks_per_case,
             const Communicator& ranks);

  /// Collective; only the root's `work_list` is read. Returns false if a signal or the wall time
  /// has left any case unfinished. A case that fails is noted in its folder, and does not stop the
  /// others.
  bool work_through(const CaseWorkList& work_list);

 private:
  [[nodiscard]] int count_groups(const CaseWorkList& work_list) const;
  void announce(const CaseWorkList& work_list, int groups) const;
  bool run_all(const std::vector<int>& cases, int groups);
  void measure(int number) const;
  [[nodiscard]] double seconds() const;
  /// Runs one case, and returns false if it was stopped. This and `run_with_log` are collective
  /// over the group.
  bool run(int number, const Communicator& group);
  void run_with_log(int number, const CaseFolder& folder, const Communicator& group) const;
  void tell_of_failure(int number, const CaseFolder& folder, const std::string& cause) const;
  void tell_of_end(int number, const CaseFolder& folder);
  void say(int number, const std::string& news) const;

  const Options& options_;
  const SweepRequest& request_;
  std::optional<int> ranks_per_case_;
  Communicator ranks_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  StopCondition stop_condition_;  ///< it counts the set-up of a case as a step
};

}  // namespace scree
