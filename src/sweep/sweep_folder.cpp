#include "src/sweep/sweep_folder.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "comm/shared_file.hpp"
#include "kernels/failure.hpp"
#include "src/report/page.hpp"
#include "src/report/result_text.hpp"
#include "src/results/file_names.hpp"
#include "src/results/folder.hpp"
#include "src/results/inventory.hpp"
#include "src/results/rewind.hpp"
#include "src/sweep/case_folder.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;

constexpr const char* best_scene_opening = "# The best trial of a calibration by Scree: ";

std::vector<fs::path> case_folders_in(const fs::path& folder) {
  std::vector<fs::path> cases = files_in(folder);
  std::erase_if(cases, [](const fs::path& path) {
    const std::string name = path.filename();
    const std::string_view prefix = "case-";
    return !name.starts_with(prefix) || name.size() == prefix.size() ||
           name.find_first_not_of("0123456789", prefix.size()) != std::string::npos;
  });
  return cases;
}

bool lies_in(const fs::path& file, const fs::path& folder) {
  std::error_code unknown;
  const fs::path way = fs::relative(file, folder, unknown);
  return !way.empty() && *way.begin() != "..";
}

void require_unread(const std::set<fs::path>& inputs, const std::vector<fs::path>& replaced) {
  for (const fs::path& input : inputs) {
    if (std::ranges::none_of(replaced, [&](const fs::path& old) { return lies_in(input, old); }))
      continue;
    throw InputError(input.string(),
                     "the sweep reads this, and would replace it. Choose another "
                     "folder with --out");
  }
}

/// Throws if `file` has contents but lacks `mark`, which shows that a sweep wrote it.
void require_from_a_sweep(const fs::path& file, std::string_view mark) {
  std::error_code unknown;
  if (!is_there(file) || fs::is_empty(file, unknown)) return;
  if (read_result(file).find(mark) != std::string::npos) return;
  throw InputError(file.string(), "no sweep wrote this, and it would be replaced. Move it away");
}

/// Whether the folder's best.toml is still the copy of a trial's scene.
bool holds_unedited_best(const fs::path& folder) {
  if (!is_there(folder / best_scene_file)) return false;
  const std::string best = read_result(folder / best_scene_file);
  const std::size_t gap = best.find("\n\n");
  if (!best.starts_with(best_scene_opening) || gap != best.find('\n')) return false;
  return std::ranges::any_of(case_folders_in(folder), [&](const fs::path& trial) {
    const fs::path scene = trial / file_names::scene;
    return is_there(scene) && read_result(scene) == best.substr(gap + 2);
  });
}

}  // namespace

/// What is found by reading each case's scene and comparing it with the case's folder.
struct SweepFolder::Review {
  std::optional<SweepPlan> plan;
  std::vector<int> valid;
  std::set<int> finished;
  std::map<int, std::string> mistakes;
  std::optional<std::string> conflict;  ///< of the first case that could not be resumed
  std::set<fs::path> inputs;
  bool needs_single_ranks = false;
};

SweepFolder::SweepFolder(fs::path path, SweepRequest request, const SweepOpenMode& entry)
    : path_(std::move(path)), request_(std::move(request)) {
  const CaseGrid& grid = request_.grid;
  Review found = review(entry.only_case ? std::vector{*entry.only_case} : grid.numbers());
  // A task of a job array reads the other cases only to tell one bad value from a bad sweep.
  if (!found.plan && entry.only_case) found.plan = review(grid.numbers()).plan;
  if (!found.plan) throw Failure(2, found.mistakes.begin()->second);
  if (is_there(path_ / file_names::summary))
    refuse("the folder holds a single run. Choose another with --out");
  require_room_for_page(path_);
  if (request_.calibration) require_room_for_best(found);
  if (!request_.measures.empty()) {
    const Scene sample = request_.scene_of(found.plan->sample);
    for (const RunMeasure& measure : request_.measures) measure.require_in(sample);
  }

  create_folder(path_);
  lock(entry.only_case ? FileLock::LockMode::shared : FileLock::LockMode::exclusive);
  const FileLock turn = lock_sweep_files(path_);
  entry.only_case ? admit_one(entry) : admit_whole(entry, found);
  require_room_for_table(path_);
  if (entry.resumes && found.conflict)
    refuse(*found.conflict + ". Replace it with --overwrite, or choose another folder with --out");
  write_sweep_plan(path_, *found.plan);
  build_work_list(found, entry.resumes);
}

void SweepFolder::extend(const CaseGrid& grid) {
  std::vector<int> added = grid.numbers();
  added.erase(added.begin(), added.begin() + request_.grid.size());
  request_.grid = grid;
  SweepPlan plan = read_sweep_plan(path_);
  plan.request = request_;
  write_sweep_plan(path_, plan);
  build_work_list(review(added), false);
}

void SweepFolder::keep_as_best(int number) const {
  const std::string scene = read_result(path_ / request_.grid.name_of(number) / file_names::scene);
  replace_file(path_ / best_scene_file,
               best_scene_opening + request_.grid.label_of(number) + "\n\n" + scene,
               Communicator{});
}

void SweepFolder::build_work_list(const Review& found, bool resumes) {
  const CaseGrid& grid = request_.grid;
  work_list_ = {};
  for (const auto& [number, mistake] : found.mistakes) {
    CaseFolder(path_ / grid.name_of(number)).note_failure(mistake);
    work_list_.refusals.push_back(grid.name_of(number) + " cannot be run: " + mistake);
  }
  work_list_.to_run = found.valid;
  if (resumes) {
    for (const int number : found.finished)
      CaseFolder(path_ / grid.name_of(number)).forget_failure();
    work_list_.finished.assign(found.finished.begin(), found.finished.end());
    std::erase_if(work_list_.to_run, [&](int number) { return found.finished.contains(number); });
  }
  // Failed cases go last, so that one that keeps failing cannot use up the time of every job.
  std::stable_partition(work_list_.to_run.begin(), work_list_.to_run.end(), [&](int number) {
    return CaseFolder(path_ / grid.name_of(number)).outcome().status != "failed";
  });
  work_list_.needs_single_ranks = found.needs_single_ranks;
}

SweepFolder::Review SweepFolder::review(const std::vector<int>& numbers) const {
  Review found;
  for (const int number : numbers) {
    try {
      const Scene scene = request_.scene_of(number);
      if (!found.plan) found.plan = {request_, number, scene_as_planned(scene)};
      found.valid.push_back(number);
      const std::string name = request_.grid.name_of(number);
      const CaseFolder folder(path_ / name);
      if (folder.has_finished(scene)) found.finished.insert(number);
      if (const auto conflict = folder.conflict_with(scene); conflict && !found.conflict)
        found.conflict = name + " cannot be resumed: " + *conflict;
      for (const fs::path& input : scene.input_files()) found.inputs.insert(input);
      if (scene.start_from) found.inputs.insert(scene.start_from->folder);
      found.needs_single_ranks |= !scene.solver.is_for_kernels();
    } catch (const Failure& mistake) {
      found.mistakes[number] = mistake.what();
    }
  }
  return found;
}

void SweepFolder::lock(FileLock::LockMode mode) {
  if (lock_.emplace(path_ / file_names::lock, mode).is_granted()) return;
  refuse("another sweep is writing to this folder. Wait for it, or choose another with --out");
}

void SweepFolder::admit_whole(const SweepOpenMode& entry, const Review& review) const {
  if (entry.overwrites) return clear(review);
  if (!holds_sweep(path_)) return require_no_strays();
  require_same_sweep(path_, request_);
  if (entry.resumes) return;
  refuse(
      "the folder holds a sweep. Add --resume to continue it or --overwrite to replace it, or "
      "choose another with --out");
}

void SweepFolder::admit_one(const SweepOpenMode& entry) const {
  if (!holds_sweep(path_)) return require_no_strays();
  require_same_sweep(path_, request_);
  const CaseFolder folder(path_ / request_.grid.name_of(*entry.only_case));
  const ResultsFolder refused_if_in_use(folder.path(), Communicator{});
  if (entry.resumes || entry.overwrites || folder.outcome().status == "waiting") return;
  throw InputError(folder.path().string(),
                   "this case has been begun. Add --resume to continue it, "
                   "or --overwrite to replace it");
}

/// Refuses case folders or a table without a sweep.json, since nothing says which sweep they are
/// from.
void SweepFolder::require_no_strays() const {
  std::vector<fs::path> strays = case_folders_in(path_);
  if (is_there(path_ / sweep_table_file)) strays.push_back(path_ / sweep_table_file);
  if (strays.empty()) return;
  refuse("the folder holds " + strays.front().filename().string() + ", but no " + sweep_plan_file +
         ". Replace the whole sweep with --overwrite, or choose another folder with --out");
}

void SweepFolder::require_room_for_best(const Review& review) const {
  const fs::path best = path_ / best_scene_file;
  require_unread(review.inputs, {best});
  if (!is_there(best) || holds_unedited_best(path_)) return;
  throw InputError(best.string(),
                   "this is not the scene of a trial, and it would be replaced. Move it away");
}

void SweepFolder::clear(const Review& review) const {
  const bool was_sweep = holds_sweep(path_);
  const std::vector<fs::path> cases = case_folders_in(path_);
  require_unread(review.inputs, cases);
  require_from_a_sweep(path_ / sweep_plan_file, "\"sample_case\"");
  require_room_for_table(path_);
  // The plan is removed first, so that old cases are never taken for new ones if this is cut short.
  for (const char* file : {sweep_plan_file, sweep_table_file, file_names::report})
    remove_result(path_ / file);
  const fs::path best = path_ / best_scene_file;
  const auto is_best = [&](const fs::path& input) { return lies_in(input, best); };
  if (holds_unedited_best(path_) && std::ranges::none_of(review.inputs, is_best))
    remove_result(best);
  for (const fs::path& old : cases) {
    // Without a plan or a run beside it, a log may be the user's own.
    if (was_sweep || is_there(old / file_names::summary)) CaseFolder(old).clear();
  }
}

void SweepFolder::refuse(const std::string& cause) const {
  throw InputError(path_.string(), cause);
}

void require_room_for_table(const fs::path& folder) {
  require_from_a_sweep(folder / sweep_table_file, "state_hash");
}

FileLock lock_sweep_files(const fs::path& folder) {
  return {folder / ".turn", FileLock::LockMode::exclusive_waiting};
}

}  // namespace scree
