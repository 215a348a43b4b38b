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

/// While it lives, no other run can take the folder. What is not const is collective, and throws
/// with the status of bad input.
class ResultsFolder {
 public:
  /// Locks it at once if it is there, so that its checkpoint cannot change before it is read.
  ResultsFolder(std::filesystem::path path, const Communicator& ranks);

  /// Removes what an unfinished run without a checkpoint has written, so that it can start again.
  /// If the folder holds anything else under a result's name, it removes nothing.
  void discard_unfinished_run(const Scene& scene, std::string_view as_run);

  /// Makes or empties it. That is refused if it holds one of the scene's own files under a result's
  /// name, or any file of such a name while `overwrite` is false. With a bookmark, the run that it
  /// holds is taken back to there.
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

/// With the folders above it. Throws InputError.
void create_folder(const std::filesystem::path& path);

/// Gives any Failure of `work` the status of bad input: a place that cannot be written before
/// anything has run was badly chosen.
void blame_input(const std::function<void()>& work);

}  // namespace scree
