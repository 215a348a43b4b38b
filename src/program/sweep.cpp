// scree sweep
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <memory>

#include "kernels/failure.hpp"
#include "src/program/case_runner.hpp"
#include "src/program/options.hpp"
#include "src/results/file_names.hpp"
#include "src/sweep/case_folder.hpp"
#include "src/sweep/overview.hpp"
#include "src/sweep/sweep_folder.hpp"

namespace scree {
namespace {

struct SweepOptions {
  Options run;  ///< its `out` is the folder of the whole sweep
  std::vector<std::string> varied;
  std::vector<std::string> measures;
  std::optional<int> only_case;
  std::optional<int> ranks_per_case;
  bool lists = false;
  ReportChoices report;
};

SweepRequest request_of(const SweepOptions& options) {
  std::vector<VariedKey> keys(options.varied.size());
  std::ranges::transform(options.varied, keys.begin(), parse_varied_key);
  const CaseGrid grid(std::move(keys));
  grid.require_apart_from(options.run.overrides);
  if (const int number = options.only_case.value_or(1); number < 1 || number > grid.size()) {
    throw InputError(fmt::format("--case {}", number),
                     fmt::format("the cases are numbered from 1 to {}", grid.size()));
  }
  SweepRequest request{options.run.scene, options.run.overrides, grid};
  for (const std::string& text : options.measures) request.measures.emplace_back(text, "--measure");
  if (request.measures.empty() && options.run.resume && holds_sweep(options.run.out))
    request.measures = read_sweep_plan(options.run.out).request.measures;
  return request;
}

void sum_up(const SweepOptions& options, const CaseGrid& grid) {
  const std::filesystem::path& folder = options.run.out;
  std::map<std::string, int> standing;
  bool has_ended = true;
  for (const int number : grid.numbers()) {
    const CaseFolder each(folder / grid.name_of(number));
    std::string status = each.outcome().status;
    if (status == "running" && options.only_case && !each.is_in_use()) status = "killed";
    ++standing[status];
    has_ended = has_ended && (status == "done" || status == "failed" || status == "killed");
  }
  // In a job array, only the last task to end writes the overview, which reads all cases. A sweep
  // that was stopped has no time to render pictures.
  const bool writes = has_ended || !options.only_case;
  if (writes)
    write_sweep_overview(folder, has_ended ? options.report : ReportChoices{.pictures = 0});
  if (writes && why_no_charts()) fmt::print(stderr, "scree: warning: {}\n", *why_no_charts());
  if (options.run.quiet) return;
  std::vector<std::string> counts;
  counts.reserve(standing.size());
  for (const auto& [status, cases] : standing)
    counts.push_back(fmt::format("{} {}", cases, status));
  fmt::print("Cases: {}. ", fmt::join(counts, ", "));
  if (writes) {
    fmt::print("The table is {}, and the report {}\n", (folder / sweep_table_file).string(),
               (folder / file_names::report).string());
  } else {
    fmt::print(
        "The last to end writes the table and the report; scree report does so at any time\n");
  }
  // Flush at once: mpirun kills the other ranks when one exits with a nonzero status.
  std::fflush(stdout);
}

void require_all_done(const SweepOptions& options, const CaseGrid& grid) {
  const auto outcome_of = [&](int number) {
    return CaseFolder(options.run.out / grid.name_of(number)).outcome();
  };
  std::vector<int> failed = options.only_case ? std::vector{*options.only_case} : grid.numbers();
  std::erase_if(failed, [&](int number) { return outcome_of(number).status == "done"; });
  if (failed.empty()) return;
  const std::string first = grid.name_of(failed.front());
  const std::string cause = outcome_of(failed.front()).error;
  throw RunError((failed.size() == 1 ? first + " has failed"
                                     : fmt::format("{} of {} cases have failed; the first is {}",
                                                   failed.size(), grid.size(), first)) +
                 (cause.empty() ? "" : ": " + cause));
}

void require_all_measured(const SweepOptions& options, const SweepRequest& request) {
  const CaseGrid& grid = request.grid;
  for (const int number : options.only_case ? std::vector{*options.only_case} : grid.numbers()) {
    const CaseFolder folder(options.run.out / grid.name_of(number));
    const std::vector<std::string> errors = folder.kept_measures(request.measures).errors;
    if (!errors.empty()) throw RunError(grid.name_of(number) + " lacks a measure: " + errors[0]);
  }
}

void run_sweep(const SweepOptions& options, const Communicator& ranks) {
  const SweepRequest request = request_of(options);
  if (options.lists) {
    for (const int number : request.grid.numbers()) {
      if (ranks.is_root()) fmt::print("{}\n", request.grid.label_of(number));
    }
    return;
  }
  CaseRunner runner(options.run, request, options.only_case ? ranks.size() : options.ranks_per_case,
                    ranks);
  std::optional<SweepFolder> folder;
  ranks.together([&] {
    const SweepOpenMode entry{options.run.resume, options.run.overwrite, options.only_case};
    if (ranks.is_root()) folder.emplace(options.run.out, request, entry);
  });
  const bool was_stopped = !runner.work_through(folder ? folder->work_list() : CaseWorkList{});
  ranks.together([&] {
    if (!ranks.is_root()) return;
    sum_up(options, request.grid);
    if (was_stopped) return;
    require_all_done(options, request.grid);
    require_all_measured(options, request);
  });
  if (was_stopped) throw Stopped{};
}

}  // namespace

Action declare_sweep(CLI::App& command) {
  const auto options = std::make_shared<SweepOptions>();
  add_scene_options(command, options->run);
  command.add_option("--vary", options->varied, "A key, and its values; every combination is run")
      ->type_name("KEY=V1,V2,...")
      ->allow_extra_args(false)
      ->required();
  command
      .add_option("--measure", options->measures,
                  "A number to take from each case, such as mean.body.lid.fz")
      ->type_name("MEASURE")
      ->allow_extra_args(false);
  command
      .add_option("--out", options->run.out, "The folder for the cases, the table and the report")
      ->required();
  add_device_options(command, options->run);
  add_run_options(command, options->run);
  add_group_option(command, options->ranks_per_case);
  command
      .add_option_function<int>(
          "--case", [options](int number) { options->only_case = number; },
          "Runs only this one, from 1, beside other tasks of a job array")
      ->excludes("--ranks-per-case");
  command.add_flag("--list", options->lists, "Prints the cases, and runs none");
  add_picture_option(command, options->report);
  return [options](const Communicator& ranks) { run_sweep(*options, ranks); };
}

}  // namespace scree
