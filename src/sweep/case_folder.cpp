#include "src/sweep/case_folder.hpp"

#include "comm/shared_file.hpp"
#include "kernels/failure.hpp"
#include "src/report/result_text.hpp"
#include "src/results/file_lock.hpp"
#include "src/results/file_names.hpp"
#include "src/results/folder.hpp"
#include "src/results/inventory.hpp"
#include "src/results/rewind.hpp"
#include "src/scene/as_run.hpp"
#include "src/sweep/plan.hpp"

namespace scree {
namespace {

/// The tables of a scene that say when it ends.
Value ending_of(std::string_view as_run) {
  Value document = parse_as_run(as_run);
  document.items.remove_if(
      [](const Value& table) { return table.key != "time" && table.key != "parameters"; });
  return document;
}

/// Folders with only such folders in them count as empty.
void remove_if_empty(const std::filesystem::path& folder) {
  std::error_code stays;
  if (!std::filesystem::is_directory(std::filesystem::symlink_status(folder, stays))) return;
  for (const std::filesystem::path& entry : files_in(folder)) remove_if_empty(entry);
  std::filesystem::remove(folder, stays);
}

}  // namespace

CaseOutcome CaseFolder::outcome() const {
  CaseOutcome outcome;
  try {
    if (is_there(path_ / file_names::summary)) {
      outcome.summary = read_run_summary(path_);
      outcome.status = outcome.summary->status;
      outcome.error = outcome.summary->error;
    }
    if (!is_there(failure())) return outcome;
    outcome.error = read_result(failure());
    outcome.error.erase(outcome.error.find_last_not_of("\r\n") + 1);
  } catch (const Failure& damage) {
    outcome.error = damage.what();
  }
  outcome.status = "failed";
  return outcome;
}

std::optional<std::string> CaseFolder::conflict_with(const Scene& scene) const {
  const CaseOutcome last = outcome();
  if (!last.is_run_done() && (last.status == "waiting" || last.status == "failed"))
    return std::nullopt;
  const bool is_past = scene.step > 0 && last.status != "running" &&
                       (*last.summary)["steps"] > static_cast<double>(scene.step_count);
  if (is_past) return "it has run past this time.end";
  if (last.is_run_done() && !has_finished(scene) && !is_there(path_ / file_names::checkpoint))
    return "it has finished with another end, and has no checkpoint to go on from";
  try {
    const std::string then = read_result(path_ / file_names::scene);
    return difference_from_plan(then, scene);
  } catch (const Failure&) {
    return std::nullopt;  // its checkpoint has the scene too
  }
}

bool CaseFolder::is_in_use() const {
  return !FileLock(path_ / file_names::lock, FileLock::Manner::alone).is_granted();
}

bool CaseFolder::has_finished(const Scene& scene) const {
  const CaseOutcome last = outcome();
  if (!last.is_run_done()) return false;
  try {
    return !describe_difference(ending_of(read_result(path_ / file_names::scene)),
                                ending_of(scene_as_planned(scene)));
  } catch (const Failure&) {
    if (scene.step == 0) return scene.has_ended(0, (*last.summary)["time"]);
    return (*last.summary)["steps"] == static_cast<double>(scene.step_count);
  }
}

void CaseFolder::note_failure(const std::string& cause) const {
  create_folder(path_);
  replace_file(failure(), cause + '\n', Communicator{});
}

void CaseFolder::forget_failure() const { remove_result(failure()); }

void CaseFolder::clear() const {
  if (!is_there(path_)) return;
  ResultsFolder(path_, Communicator{}).prepare(Scene{}, "", true, std::nullopt);
  for (const std::filesystem::path& file : {log(), failure(), path_ / file_names::lock})
    remove_result(file);
  remove_if_empty(path_);
}

}  // namespace scree
