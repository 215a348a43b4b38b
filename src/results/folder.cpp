#include "src/results/folder.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "comm/shared_file.hpp"
#include "kernels/failure.hpp"
#include "src/results/file_names.hpp"
#include "src/results/ownership.hpp"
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

/// A file's device and inode, which are the same under all of its names. Empty if it is missing.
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

bool is_listed(const Paths& results, const fs::path& file) {
  return std::ranges::find(results, file) != results.end();
}

/// Whether the folder holds only an unfinished run without a checkpoint. A run writes scene.toml
/// first, and summary.json once it has recorded its starting state. Until then, only the text of
/// scene.toml shows which run the files belong to.
bool is_unfinished_run(const fs::path& folder, const Paths& results, std::string_view as_run) {
  if (is_listed(results, folder / file_names::checkpoint)) return false;
  if (!std::ranges::all_of(results, is_from_a_run)) return false;
  if (const auto status = status_of_run_in(folder)) return *status != "done";
  if (is_listed(results, folder / file_names::final_state)) return false;
  const auto is_partial = [](const fs::path& file) { return file.extension() == partial_suffix; };
  return has_text(folder / file_names::scene, as_run) || std::ranges::all_of(results, is_partial);
}

/// Throws an error that says what the folder holds, and suggests only the options that would work.
[[noreturn]] void refuse_folder(const fs::path& folder, const Paths& results,
                                std::string_view as_run) {
  const std::string or_else = "choose another folder with --out, or replace it with --overwrite";
  if (const auto other = std::ranges::find_if_not(results, is_from_a_run); other != results.end()) {
    throw InputError(other->string(),
                     "no run wrote this, or it has been edited since, and the results would "
                     "replace it. Move it away, " +
                         or_else);
  }
  const bool is_finished = status_of_run_in(folder) == "done";
  std::string holds;
  if (is_listed(results, folder / file_names::checkpoint)) {
    holds = is_finished ? "a finished run. Extend it with --resume and a later time.end, "
                        : "a run with a checkpoint. Continue it with --resume, ";
  } else if (is_finished) {
    holds = "a finished run, which has no checkpoint to go on from. Keep it and ";
  } else if (is_unfinished_run(folder, results, as_run)) {
    holds = "a run that ended before its first checkpoint. Start it again with --resume, ";
  } else {
    holds = results[0].lexically_relative(folder).string() +
            ", but neither a checkpoint nor a summary.json of its run. Move it away, ";
  }
  throw InputError(folder.string(), "the folder holds " + holds + or_else);
}

}  // namespace

ResultsFolder::ResultsFolder(fs::path path, const Communicator& ranks)
    : path_(std::move(path)), ranks_(ranks) {
  ranks.together([&] {
    std::error_code told_when_it_is_made;
    if (ranks.is_root() && fs::is_directory(path_, told_when_it_is_made)) lock();
  });
}

void ResultsFolder::discard_unfinished_run(const Scene& scene, std::string_view as_run) {
  ranks_.together([&] {
    // No lock means that there was no folder at the start, so any files belong to a newer run.
    if (!lock_) return;
    Paths results = Inventory(path_, scene).all();
    if (!is_unfinished_run(path_, results, as_run)) return;
    refuse_to_lose_inputs(results, inputs_of(scene, false));
    // These two are removed last, so that the folder is still recognised as an unfinished run if
    // the removal is interrupted.
    for (const char* name : {file_names::scene, file_names::summary}) {
      if (std::erase(results, path_ / name) > 0) results.push_back(path_ / name);
    }
    for (const fs::path& file : results) remove_result(file);
  });
}

void ResultsFolder::prepare(const Scene& scene, std::string_view as_run, bool overwrite,
                            const std::optional<Bookmark>& bookmark) {
  ranks_.together([&] {
    if (!ranks_.is_root()) return;
    if (!lock_) {
      create_folder(path_);
      lock();
      overwrite = false;  // any files belong to a run that began after this one
    }
    const Inventory inventory = overwrite ? Inventory::of_any_run(path_, scene)
                                          : Inventory(path_, scene, bookmark.value_or(Bookmark{}));
    const Paths results = inventory.all();
    refuse_to_lose_inputs(results, inputs_of(scene, bookmark.has_value()));
    if (bookmark) {
      return as_input_error([&] { warnings_ = rewind_results(path_, inventory, *bookmark); });
    }
    if (!results.empty() && !overwrite) refuse_folder(path_, results, as_run);
    for (const fs::path& file : results) remove_result(file);
  });
}

void ResultsFolder::lock() {
  lock_ = std::make_unique<FileLock>(path_ / file_names::lock, FileLock::LockMode::exclusive);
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

void as_input_error(const std::function<void()>& work) {
  try {
    work();
  } catch (const Failure& failure) {
    throw Failure(InputError("", "").exit_status(), failure.what());
  }
}

}  // namespace scree
