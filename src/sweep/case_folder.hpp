// The folder of one case: that of a run, and what the sweep notes beside its results.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "src/report/run_summary.hpp"
#include "src/scene/scene.hpp"
#include "src/sweep/plan.hpp"

namespace scree {

struct CaseOutcome {
  std::string status = "waiting";  ///< or that of its run
  std::string error;
  std::optional<RunSummary> summary;  ///< a case may fail before it has one

  /// Its status is still "failed" if a later attempt was refused before it touched the results.
  [[nodiscard]] bool is_run_done() const { return summary && summary->is_done(); }
};

struct CaseMeasures {
  MeasuredValues values;
  std::vector<std::string> errors;  ///< of those that could not be taken
};

/// What changes the folder throws a Failure.
class CaseFolder {
 public:
  explicit CaseFolder(std::filesystem::path path) : path_(std::move(path)) {}

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// What its run has printed.
  [[nodiscard]] std::filesystem::path log() const { return path_ / "log.txt"; }

  /// A summary that cannot be read counts as a failure.
  [[nodiscard]] CaseOutcome outcome() const;
  /// Why its results cannot be continued with `scene`, if it has any that count.
  [[nodiscard]] std::optional<std::string> conflict_with(const Scene& scene) const;
  /// Whether a task is running it now.
  [[nodiscard]] bool is_in_use() const;
  /// Whether it is done, and `scene` would end no later.
  [[nodiscard]] bool has_finished(const Scene& scene) const;

  /// Takes those that it lacks from its finished run, and keeps them. Returns any errors.
  std::vector<std::string> take_measures(const std::vector<RunMeasure>& measures) const;
  /// As they were kept for the run that it now has. This calls no function of the user's.
  [[nodiscard]] CaseMeasures kept_measures(const std::vector<RunMeasure>& measures) const;

  void note_failure(const std::string& cause) const;
  void forget_failure() const;
  /// Removes what runs and sweeps have written, and the folder if nothing else is in it.
  void clear() const;

 private:
  [[nodiscard]] std::filesystem::path failure() const { return path_ / "error.txt"; }
  [[nodiscard]] std::filesystem::path measures_file() const { return path_ / "measures.json"; }

  std::filesystem::path path_;
};

/// For each case of the sweep in `folder`.
std::vector<MeasuredValues> kept_measures_of(const SweepRequest& request,
                                             const std::filesystem::path& folder);

}  // namespace scree
