// scree report
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <memory>

#include "kernels/failure.hpp"
#include "src/program/options.hpp"
#include "src/report/result_text.hpp"
#include "src/results/file_names.hpp"
#include "src/sweep/overview.hpp"
#include "src/sweep/plan.hpp"

namespace scree {
namespace {

struct ReportOptions {
  std::filesystem::path folder;
  ReportChoices choices;
};

void write_report(const std::filesystem::path& folder, const ReportChoices& choices) {
  std::error_code unknown;
  if (!std::filesystem::is_directory(folder, unknown)) {
    throw InputError(folder.string(), is_there(folder)
                                          ? "this is a file; give the folder of a run or a sweep"
                                          : "there is no such folder");
  }
  if (is_there(folder / file_names::summary)) {
    write_run_report(folder, choices);
  } else if (holds_sweep(folder)) {
    write_sweep_overview(folder, choices);
  } else {
    throw InputError(folder.string(),
                     fmt::format("the folder has neither the {} of a run nor the {} of a sweep",
                                 file_names::summary, sweep_plan_file));
  }
  if (const auto lack = why_no_charts()) fmt::print(stderr, "scree: warning: {}\n", *lack);
  fmt::print("The report is {}\n", (folder / file_names::report).string());
}

}  // namespace

Action declare_report(CLI::App& command) {
  const auto options = std::make_shared<ReportOptions>();
  command.add_option("folder", options->folder, "The results of a run or a sweep")->required();
  command
      .add_option(
          "--show", options->choices.patterns,
          "The names of bodies, joints and the like to show first; * stands for any letters")
      ->type_name("NAME")
      ->allow_extra_args(false);
  add_picture_option(command, options->choices);
  command
      .add_option("--threads", options->choices.threads, "That draw them; by default one a core")
      ->check(CLI::Range(1, most_threads));
  return [options](const Communicator& ranks) {
    ranks.together([&] {
      if (ranks.is_root()) write_report(options->folder, options->choices);
    });
  };
}

}  // namespace scree
