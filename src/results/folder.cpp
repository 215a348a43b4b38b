#include "src/results/folder.hpp"

#include <sys/stat.h>

#include <optional>
#include <set>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "kernels/failure.hpp"
#include "src/results/file_names.hpp"
#include "src/results/rewind.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

Paths inputs_of(const Scene& scene, bool resumes) {
  Paths inputs = scene.input_files();
  // A run may be resumed from its own scene.toml, and then reads no grain file.
  if (resumes) inputs.clear();
  if (scene.start_from) inputs.push_back(scene.start_from->folder / file_names::checkpoint);
  return inputs;
}

/// The same under any of a file's names. Empty if it is missing.
std::optional<std::pair<dev_t, ino_t>> inode_of(const fs::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

void refuse_to_lose_inputs(const Paths& results, const Paths& inputs) {
  std::set<std::pair<dev_t, ino_t>> read;
  for (const fs::path& input : inputs) {
    if (const auto inode = inode_of(input)) read.insert(*inode);
  }
  for (const fs::path& result : results) {
    const auto inode = inode_of(result);
    if (!inode || !read.contains(*inode)) continue;
    throw InputError(result.string(),
                     "this run reads the file, and its results would replace it. Choose another "
                     "folder with --out, or move the file");
  }
}

}  // namespace

ResultsFolder::ResultsFolder(fs::path path, const Communicator& ranks)
    : path_(std::move(path)), ranks_(ranks) {
  ranks.together([&] {
    std::error_code told_when_it_is_made;
    if (ranks.is_root() && fs::is_directory(path_, told_when_it_is_made)) lock();
  });
}

void ResultsFolder::prepare(const Scene& scene, bool overwrite,
                            const std::optional<Bookmark>& bookmark) {
  ranks_.together([&] {
    if (!ranks_.is_root()) return;
    if (!lock_) {
      create_folder(path_);
      lock();
      overwrite = false;  // whatever it holds, another run has put there since this one began
    }
    const Inventory inventory(path_, scene);
    const Paths results = inventory.all();
    refuse_to_lose_inputs(results, inputs_of(scene, bookmark.has_value()));
    if (bookmark) {
      const auto step = static_cast<std::uint64_t>(std::llround(bookmark->time / scene.step));
      return blame_input([&] { warnings_ = rewind_results(path_, inventory, *bookmark, step); });
    }
    if (!results.empty() && !overwrite) {
      throw InputError(path_.string(), "the folder holds a run (" +
                                           results[0].lexically_relative(path_).string() +
                                           "). Add --resume to continue it or --overwrite to "
                                           "replace it, or choose another with --out");
    }
    for (const fs::path& file : results) remove_result(file);
  });
}

void ResultsFolder::lock() {
  lock_ = std::make_unique<FileLock>(path_ / file_names::lock, FileLock::Manner::alone);
  if (lock_->is_granted()) return;
  throw InputError(
      path_.string(),
      "another run is writing to this folder. Wait for it, or choose another with --out");
}

void create_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw InputError(path.string(), "the folder cannot be made: " + error.message());
}

void blame_input(const std::function<void()>& work) {
  try {
    work();
  } catch (const Failure& failure) {
    throw Failure(InputError("", "").exit_status(), failure.what());
  }
}

}  // namespace scree
