// The folder of one case: the results of its run, and the files that the sweep adds to them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "src/report/run_summary.hpp"
#include "src/scene/scene.hpp"
#include "src/sweep/plan.hpp"

namespace scree {

struct CaseOutcome {
  std::string status = "waiting";  ///< or the status of its run
  std::string error;
  std::optional<RunSummary> summary;  ///< a case may fail before it has one

  /// Whether the run itself is done. `status` may still be "failed", if a later attempt was refused
  /// before it touched the results.
  [[nodiscard]] bool is_run_done() const { return summary && summary->is_done(); }
};

struct CaseMeasures {
  MeasuredValues values;
  std::vector<std::string> errors;  ///< why measures could not be taken
};

/// Members that change the folder throw a Failure if they cannot.
class CaseFolder {
 public:
  explicit CaseFolder(std::filesystem::path path) : path_(std::move(path)) {}

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// The file with all that the case's run has printed.
  [[nodiscard]] std::filesystem::path log() const { return path_ / "log.txt"; }

  /// A summary that cannot be read counts as a failure.
  [[nodiscard]] CaseOutcome outcome() const;
  /// Why the results in the folder cannot be continued with `scene`. Empty if they can, or if there
  /// are none to keep.
  [[nodiscard]] std::optional<std::string> conflict_with(const Scene& scene) const;
  /// Whether a process is running this case.
  [[nodiscard]] bool is_in_use() const;
  /// Whether the run is done, with the same end as `scene` has.
  [[nodiscard]] bool has_finished(const Scene& scene) const;

  /// Evaluates the missing or stale measures on the finished run, and stores all in measures.json.
  /// Returns any errors.
  std::vector<std::string> take_measures(const std::vector<RunMeasure>& measures) const;
  /// The stored measures, if they belong to the folder's current run. This calls none of the user's
  /// functions.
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

/// The stored measures of each case of the sweep in `folder`.
std::vector<MeasuredValues> kept_measures_of(const SweepRequest& request,
                                             const std::filesystem::path& folder);

}  // namespace scree
