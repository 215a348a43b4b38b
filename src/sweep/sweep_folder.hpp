// Makes a folder ready for a sweep, and finds the cases that are still to be run.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "src/results/file_lock.hpp"
#include "src/sweep/plan.hpp"

namespace scree {

/// How to treat a folder that already holds a sweep: --resume, --overwrite and --case.
struct SweepOpenMode {
  bool resumes = false;
  bool overwrites = false;
  /// Set for a task of a job array. Other tasks may then use the folder too, and the two flags
  /// apply to this case alone.
  std::optional<int> only_case;
};

/// The cases that are still to be run, those that cannot be, and those that are done.
struct CaseWorkList {
  std::vector<int> to_run;
  std::vector<std::string> refusals;  ///< a message for each case whose scene is not valid
  std::vector<int> finished;
  bool needs_single_ranks = false;  ///< whether some case's method runs on one rank only
};

/// The locked folder of a sweep. One rank holds it for all. While it exists, no other sweep can
/// take the folder.
class SweepFolder {
 public:
  /// Throws a Failure with the exit status of bad input, before it changes anything, if no case has
  /// a valid scene, or if the folder holds results that `entry` does not say to resume or replace.
  SweepFolder(std::filesystem::path path, SweepRequest request, const SweepOpenMode& entry);

  [[nodiscard]] const CaseWorkList& work_list() const { return work_list_; }

  /// Adds the trials that `grid` has beyond the earlier ones. The work list then holds only those.
  void extend(const CaseGrid& grid);
  /// Copies the scene of this trial to best.toml.
  void keep_as_best(int number) const;

 private:
  struct Review;

  [[nodiscard]] Review review(const std::vector<int>& numbers) const;
  void build_work_list(const Review& found, bool resumes);
  void lock(FileLock::LockMode mode);
  void admit_whole(const SweepOpenMode& entry, const Review& review) const;
  void admit_one(const SweepOpenMode& entry) const;
  void require_no_strays() const;
  void require_room_for_best(const Review& review) const;
  void clear(const Review& review) const;
  [[noreturn]] void refuse(const std::string& cause) const;

  std::filesystem::path path_;
  SweepRequest request_;
  std::optional<FileLock> lock_;
  CaseWorkList work_list_;
};

/// Throws InputError if the folder has a file with the table's name that no sweep wrote.
void require_room_for_table(const std::filesystem::path& folder);

/// Takes the lock that processes sharing a sweep's folder hold while they write its plan or its
/// table.
FileLock lock_sweep_files(const std::filesystem::path& folder);

}  // namespace scree
