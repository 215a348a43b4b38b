#include "src/program/options.hpp"

#include <CLI/CLI.hpp>

#include "src/program/stopping.hpp"

namespace scree {

void add_scene_options(CLI::App& command, Options& options) {
  command.add_option("scene", options.scene, "The scene, a TOML file")->required();
  command.add_option("--set", options.overrides, "Sets any key of the scene")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

void add_device_options(CLI::App& command, Options& options) {
  command
      .add_option("--device", options.device,
                  "Where to compute; gpu-schedule runs the GPU's kernels on the CPU, as a test")
      ->check(CLI::IsMember({"auto", "cpu", "gpu", "gpu-schedule"}));
  command
      .add_option("--threads", options.threads, "For each rank; by default its share of the cores")
      ->check(CLI::Range(1, most_threads));
  command
      .add_option("--transport", options.transport,
                  "Between the GPUs of several ranks; auto takes the best that passes a test")
      ->check(CLI::IsMember({"auto", "staged", "cuda-aware", "nccl"}));
}

void add_run_options(CLI::App& command, Options& options) {
  CLI::Option* overwrite =
      command.add_flag("--overwrite", options.overwrite, "Replaces the results in the folder");
  command
      .add_flag("--resume", options.resume,
                "Continues from a checkpoint; an unfinished run with none starts again")
      ->excludes(overwrite);
  command
      .add_option_function<std::string>(
          "--wall-time",
          [&](const std::string& text) { options.wall_time = parse_wall_time(text); },
          "Stops with a checkpoint, and status 75, before this much time has passed")
      ->type_name("HH:MM:SS");
  command.add_flag("--quiet", options.quiet, "Shows no progress");
}

void add_group_option(CLI::App& command, std::optional<int>& ranks_per_case) {
  command
      .add_option_function<int>(
          "--ranks-per-case", [&](int ranks) { ranks_per_case = ranks; },
          "By default, as few as leave no rank idle")
      ->check(CLI::Range(1, 1'000'000));
}

void add_picture_option(CLI::App& command, ReportChoices& choices) {
  command
      .add_option_function<int>(
          "--pictures", [&](int count) { choices.pictures = count; },
          "In the report, at most; by default 6 of a run, and 12 of a sweep")
      ->check(CLI::Range(0, 200));
}

}  // namespace scree
