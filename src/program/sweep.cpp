// scree sweep
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <memory>

#include "kernels/failure.hpp"
#include "src/program/case_runner.hpp"
#include "src/program/options.hpp"
#include "src/results/file_names.hpp"
#include "src/results/handful.hpp"
#include "src/sweep/case_folder.hpp"
#include "src/sweep/overview.hpp"
#include "src/sweep/sweep_folder.hpp"

namespace scree {
namespace {

struct SweepOptions {
  Options run;  ///< whose `out` is the folder of the whole sweep
  std::vector<std::string> varied;
  std::optional<int> only_case;
  std::optional<int> ranks_per_case;
  bool lists = false;
  ReportChoices report;
};

SweepRequest request_of(const SweepOptions& options, const Communicator& ranks) {
  std::vector<VariedKey> keys(options.varied.size());
  std::ranges::transform(options.varied, keys.begin(), parse_varied_key);
  const CaseGrid grid(std::move(keys));
  grid.require_apart_from(options.run.overrides);
  if (const int number = options.only_case.value_or(1); number < 1 || number > grid.size()) {
    throw InputError(fmt::format("--case {}", number),
                     fmt::format("the cases are numbered from 1 to {}", grid.size()));
  }
  if (const int each = options.ranks_per_case.value_or(1); ranks.size() % each != 0) {
    throw InputError(fmt::format("--ranks-per-case {}", each),
                     fmt::format("the number of ranks, {}, is no multiple of that", ranks.size()));
  }
  return {options.run.scene, options.run.overrides, grid};
}

/// Cases share nothing, so they go fastest on as few ranks each as leaves none idle.
int count_groups(const SweepOptions& options, const Agenda& agenda, int ranks) {
  if (options.only_case) return 1;
  if (options.ranks_per_case) return ranks / *options.ranks_per_case;
  if (agenda.needs_single_ranks) return ranks;
  return std::clamp(static_cast<int>(agenda.to_run.size()), 1, ranks);
}

void announce(const SweepOptions& options, const Agenda& agenda, int groups) {
  for (const std::string& refusal : a_handful_of(agenda.refusals))
    fmt::print(stderr, "scree: warning: {}\n", refusal);
  if (options.run.quiet) return;
  fmt::print("Cases to run: {}{}{}\n", agenda.to_run.size(),
             groups > 1 ? fmt::format(", {} at a time", groups) : "",
             agenda.finished > 0 ? fmt::format(". Done before: {}", agenda.finished) : "");
  std::fflush(stdout);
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
  // Of the tasks of an array only the last reads all cases, and a stop has no time for pictures.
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
  // mpirun kills the other ranks when one ends with a status, so this cannot wait.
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

void run_sweep(const SweepOptions& options, const Communicator& ranks) {
  const SweepRequest request = request_of(options, ranks);
  if (options.lists) {
    for (const int number : request.grid.numbers()) {
      if (ranks.is_root()) fmt::print("{}\n", request.grid.label_of(number));
    }
    return;
  }
  CaseRunner runner(options.run, request, ranks);
  std::optional<SweepFolder> folder;
  Agenda agenda;
  int groups = 0;
  ranks.together([&] {
    if (!ranks.is_root()) return;
    const SweepEntry entry{options.run.resume, options.run.overwrite, options.only_case};
    agenda = folder.emplace(options.run.out, request, entry).agenda();
    groups = count_groups(options, agenda, ranks.size());
    announce(options, agenda, groups);
  });
  const bool was_stopped =
      !runner.run_all(ranks.concatenate(agenda.to_run), static_cast<int>(ranks.max(groups)));
  ranks.together([&] {
    if (!ranks.is_root()) return;
    sum_up(options, request.grid);
    if (!was_stopped) require_all_done(options, request.grid);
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
      .add_option("--out", options->run.out, "The folder for the cases, the table and the report")
      ->required();
  add_device_options(command, options->run);
  add_run_options(command, options->run);
  CLI::Option* only_case = command.add_option_function<int>(
      "--case", [options](int number) { options->only_case = number; },
      "Runs only this one, from 1, beside other tasks of a job array");
  command
      .add_option_function<int>(
          "--ranks-per-case", [options](int ranks) { options->ranks_per_case = ranks; },
          "By default, as few as leave no rank idle")
      ->check(CLI::Range(1, 1'000'000))
      ->excludes(only_case);
  command.add_flag("--list", options->lists, "Prints the cases, and runs none");
  add_picture_option(command, options->report);
  return [options](const Communicator& ranks) { run_sweep(*options, ranks); };
}

}  // namespace scree
