#include "src/sweep/case_folder.hpp"

#include <cmath>

#include "comm/shared_file.hpp"
#include "kernels/failure.hpp"
#include "src/report/json_file.hpp"
#include "src/results/file_lock.hpp"
#include "src/results/file_names.hpp"
#include "src/results/folder.hpp"
#include "src/results/inventory.hpp"
#include "src/results/rewind.hpp"
#include "src/scene/as_run.hpp"

namespace scree {
namespace {

/// The tables of a scene that say when it ends.
Value ending_of(std::string_view as_run) {
  Value document = parse_as_run(as_run);
  document.items.remove_if(
      [](const Value& table) { return table.key != "time" && table.key != "parameters"; });
  return document;
}

/// A folder that holds nothing but empty folders counts as empty.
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
  return !FileLock(path_ / file_names::lock, FileLock::LockMode::exclusive).is_granted();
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

std::vector<std::string> CaseFolder::take_measures(const std::vector<RunMeasure>& measures) const {
  if (measures.empty()) return {};
  JsonTree json{{"state_hash", read_run_summary(path_).state_hash}};
  const MeasuredValues earlier = kept_measures(measures).values;
  std::vector<std::string> errors;
  for (std::size_t i = 0; i < measures.size(); ++i) {
    const RunMeasure& measure = measures[i];
    JsonTree& kept = json["measures"][measure.text()];
    try {
      const bool is_stale = std::isnan(earlier[i]) || measure.is_newer_than(measures_file());
      kept = is_stale ? measure.of(path_) : earlier[i];
    } catch (const Failure& failure) {
      kept = errors.emplace_back(failure.what());
    }
  }
  const std::string text = json.dump(2, ' ', false, JsonTree::error_handler_t::replace) + '\n';
  replace_file(measures_file(), text, Communicator{});
  return errors;
}

CaseMeasures CaseFolder::kept_measures(const std::vector<RunMeasure>& measures) const {
  CaseMeasures kept{MeasuredValues(measures.size(), not_known), {}};
  if (measures.empty() || !is_there(measures_file())) return kept;
  const CaseOutcome last = outcome();
  if (last.status != "done") return kept;
  try {
    read_json_file(measures_file(), "the measures of a case", [&](const JsonTree& json) {
      if (json.at("state_hash") != last.summary->state_hash) return;
      for (std::size_t i = 0; i < measures.size(); ++i) {
        const JsonTree value = json.at("measures").value(measures[i].text(), JsonTree{});
        if (value.is_number()) kept.values[i] = value;
        if (value.is_string()) kept.errors.push_back(value);
      }
    });
  } catch (const Failure& damage) {
    kept.errors.emplace_back(damage.what());
  }
  return kept;
}

void CaseFolder::note_failure(const std::string& cause) const {
  create_folder(path_);
  replace_file(failure(), cause + '\n', Communicator{});
}

void CaseFolder::forget_failure() const { remove_result(failure()); }

void CaseFolder::clear() const {
  if (!is_there(path_)) return;
  ResultsFolder(path_, Communicator{}).prepare(Scene{}, "", true, std::nullopt);
  for (const std::filesystem::path& file :
       {log(), failure(), measures_file(), path_ / file_names::lock})
    remove_result(file);
  remove_if_empty(path_);
}

std::vector<MeasuredValues> kept_measures_of(const SweepRequest& request,
                                             const std::filesystem::path& folder) {
  std::vector<MeasuredValues> measured;
  for (const int number : request.grid.numbers()) {
    const CaseFolder each(folder / request.grid.name_of(number));
    measured.push_back(each.kept_measures(request.measures).values);
  }
  return measured;
}

}  // namespace scree
