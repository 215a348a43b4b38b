#include "src/results/rewind.hpp"

#include <fstream>

#include "kernels/failure.hpp"
#include "src/results/file_names.hpp"
#include "src/results/ownership.hpp"
#include "src/results/vtk_collection.hpp"
#include "src/results/warning_cap.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;

/// Truncates a series to the complete rows within its first `bytes`, and returns its new length.
std::uint64_t rewind_series(const fs::path& path, std::uint64_t bytes) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError(path.string(), "cannot be read, so the run cannot continue it");
  std::uint64_t kept = 0;
  for (std::string line; std::getline(file, line) && !file.eof() && kept + line.size() < bytes;) {
    kept += line.size() + 1;
  }
  std::error_code error;
  fs::resize_file(path, kept, error);
  if (error) throw InputError(path.string(), "cannot be written: " + error.message());
  return kept;
}

/// The snapshots and series that were begun after the checkpoint.
std::vector<fs::path> results_after(const Bookmark& bookmark, const fs::path& folder,
                                    const Inventory& results) {
  std::vector<fs::path> later;
  for (const Inventory::Frame& frame : results.frames) {
    const LengthMark* mark = find_mark(bookmark.sequences, frame.sequence);
    const bool is_later = frame.sequence == file_names::problems
                              ? frame.number > bookmark.step
                              : mark == nullptr || frame.number >= mark->count;
    if (is_later) later.push_back(frame.path);
  }
  const std::set<std::string> marked = names_of(bookmark.series);
  for (const fs::path& file : results.series) {
    if (!marked.contains(file.lexically_relative(folder))) later.push_back(file);
  }
  return later;
}

void require_from_a_run(const std::vector<fs::path>& files) {
  const auto other = std::ranges::find_if_not(files, is_from_a_run);
  if (other == files.end()) return;
  throw InputError(other->string(),
                   "the run did not write this, or it has been edited since, and resuming would "
                   "replace it. Move it out of the folder, and resume again");
}

}  // namespace

void remove_result(const fs::path& file) {
  std::error_code error;
  fs::remove(file, error);
  if (error) throw InputError(file.string(), "cannot be removed: " + error.message());
}

std::vector<std::string> rewind_results(const fs::path& folder, const Inventory& results,
                                        const Bookmark& bookmark) {
  const std::vector<fs::path> later = results_after(bookmark, folder, results);
  for (const auto* files : {&results.single_files, &results.collections, &later})
    require_from_a_run(*files);

  remove_result(folder / file_names::final_state);
  for (const fs::path& file : results.partial) remove_result(file);
  for (const fs::path& collection : results.collections) {
    vtk::Collection(collection).rewind(bookmark.time);
  }
  for (const fs::path& file : later) remove_result(file);

  std::vector<std::string> warnings;
  for (const LengthMark& mark : bookmark.series) {
    const fs::path file = folder / mark.name;
    std::error_code missing;
    if (fs::exists(file, missing) && rewind_series(file, mark.count) == mark.count) continue;
    warnings.push_back(
        file.string() +
        ": it has been changed or removed since the checkpoint, so it may lack rows");
  }
  return capped_warnings(std::move(warnings));
}

}  // namespace scree
