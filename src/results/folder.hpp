// Makes a folder ready for a run, without losing anything that the user put there.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "comm/communicator.hpp"
#include "src/results/bookmark.hpp"
#include "src/results/file_lock.hpp"
#include "src/scene/scene.hpp"

namespace scree {

/// The locked output folder of a run: no other run can use it while this object lives. Members that
/// are not const are collective, and throw with the exit status of bad input.
class ResultsFolder {
 public:
  /// Locks an existing folder at once, so that its checkpoint cannot change before it is read.
  ResultsFolder(std::filesystem::path path, const Communicator& ranks);

  /// Removes what an unfinished run without a checkpoint has written, so that it can start again.
  /// If the folder holds anything else under a result's name, it removes nothing.
  void discard_unfinished_run(const Scene& scene, std::string_view as_run);

  /// Creates the folder, or removes its old results. Throws if a result would replace one of the
  /// scene's input files, or any file while `overwrite` is false. With a bookmark, it rewinds the
  /// results to that point instead.
  void prepare(const Scene& scene, std::string_view as_run, bool overwrite,
               const std::optional<Bookmark>& bookmark);

  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  void lock();

  std::filesystem::path path_;
  Communicator ranks_;
  std::unique_ptr<FileLock> lock_;
  std::vector<std::string> warnings_;
};

/// Creates a folder and its missing parents. Throws InputError.
void create_folder(const std::filesystem::path& path);

/// Runs `work`, and rethrows any Failure with the exit status of bad input. If a path cannot be
/// written before anything has run, the fault is in the user's choice of path.
void as_input_error(const std::function<void()>& work);

}  // namespace scree
