#include "src/sweep/overview.hpp"

#include <algorithm>

#include "comm/shared_file.hpp"
#include "src/report/json_file.hpp"
#include "src/report/page_data.hpp"
#include "src/report/series_choice.hpp"
#include "src/results/folder.hpp"
#include "src/sweep/sweep_folder.hpp"
#include "src/sweep/table.hpp"

namespace scree {
namespace {

constexpr int most_cases_with_curves = 48;
constexpr int most_cases_with_pictures = 12;
constexpr std::size_t series_of_a_case = 6;  ///< of each family
constexpr std::size_t points_of_a_sweep = 400'000;

/// Whether a case is among `most` that are spread evenly over all, from the first on.
bool is_among(int most, int number, const CaseGrid& grid) {
  return (number - 1) * std::min(most, grid.size()) % grid.size() < most;
}

Finding finding_of(const CaseOutcome& outcome) {
  if (outcome.status == "failed") return finding_of_failure(outcome.error);
  return {Finding::Severity::warning, "The run has not begun", "",
          "If the sweep is no longer running, give the same command again, with --resume."};
}

Finding finding_of_measure(const std::string& error) {
  return {Finding::Severity::error, "A measure could not be taken", error,
          "With --resume, the measures of finished cases are taken again."};
}

JsonTree page_data_of_calibration(const SweepRequest& request,
                                  const std::filesystem::path& folder) {
  const Calibration& calibration = *request.calibration;
  JsonTree data{{"round_size", calibration.round_size},
                {"best", calibration.best_of(kept_measures_of(request, folder)).value_or(0)}};
  for (const MeasuredTarget& target : calibration.targets) data["targets"].push_back(target.value);
  return data;
}

/// Reads a case's results. If they cannot be read, it returns none and marks `outcome` as failed,
/// which keeps its summary.
std::optional<RunRecord> read_case(const CaseFolder& folder, const ReportBudget& budget,
                                   CaseOutcome& outcome) {
  if (!outcome.summary) return std::nullopt;
  try {
    RunRecord run = read_run_record(folder.path(), budget);
    run.summary.status = outcome.status;
    run.summary.error = outcome.error;
    return run;
  } catch (const Failure& damage) {
    outcome.status = "failed";
    outcome.error = damage.what();
    return std::nullopt;
  }
}

}  // namespace

void write_sweep_overview(const std::filesystem::path& folder, const ReportChoices& choices) {
  require_room_for_page(folder);
  require_room_for_table(folder);
  const SweepRequest request = read_sweep_plan(folder).request;
  const FileLock turn = lock_sweep_files(folder);
  const CaseGrid& grid = request.grid;
  std::vector<std::filesystem::path> runs;
  for (const int number : grid.numbers()) runs.push_back(folder / grid.name_of(number));
  require_matches(runs, choices.patterns);

  const ReportBudget budget{series_of_a_case,
                            points_of_a_sweep / std::min(grid.size(), most_cases_with_curves),
                            choices.patterns};
  const int pictures = choices.pictures.value_or(most_cases_with_pictures);
  SweepTable table(request);
  JsonTree data{{"scene_file", request.scene.string()}, {"settings", request.settings}};
  for (const VariedKey& varied : grid.keys())
    data["keys"].push_back({{"key", varied.key}, {"values", varied.values}});
  data["measures"] = JsonTree::array();
  for (const RunMeasure& measure : request.measures) data["measures"].push_back(measure.text());
  if (request.calibration) data["calibration"] = page_data_of_calibration(request, folder);
  for (const int number : grid.numbers()) {
    const CaseFolder results(runs[number - 1]);
    CaseOutcome outcome = results.outcome();
    const std::optional<RunRecord> run = read_case(results, budget, outcome);
    const CaseMeasures measured = results.kept_measures(request.measures);
    table.add(number, outcome, measured.values, run ? &*run : nullptr);

    const PageDetail detail{{is_among(pictures, number, grid) ? 1 : 0, 560, 420, choices.threads},
                            is_among(most_cases_with_curves, number, grid)};
    JsonTree entry = run ? page_data_of(*run, detail) : JsonTree::object();
    if (!run) entry["findings"].push_back(page_data_of(finding_of(outcome)));
    for (const std::string& error : measured.errors)
      entry["findings"].push_back(page_data_of(finding_of_measure(error)));
    entry["measured"] = measured.values;
    if (request.calibration) entry["miss"] = request.calibration->miss_of(measured.values);
    entry["number"] = number;
    entry["values"] = grid.values_of(number);
    entry["status"] = outcome.status;
    entry["has_points"] = run && detail.has_points;
    data["cases"].push_back(std::move(entry));
  }
  as_input_error([&] { replace_file(folder / sweep_table_file, table.csv(), Communicator{}); });
  write_page(folder, std::move(data));
}

}  // namespace scree
