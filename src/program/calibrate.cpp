// scree calibrate
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <memory>

#include "kernels/failure.hpp"
#include "src/program/case_runner.hpp"
#include "src/program/options.hpp"
#include "src/results/file_names.hpp"
#include "src/sweep/overview.hpp"

namespace scree {
namespace {

constexpr std::size_t most_fitted_keys = 12;
constexpr double doubtful_miss = 0.05;

struct CalibrateOptions {
  Options run;  ///< its `out` is the folder of the whole calibration
  std::vector<std::string> fitted;
  std::vector<std::string> targets;
  int rounds = 5;
  int round_size = 0;  ///< 0 for the default, which depends on the number of keys
  double tolerance = 1e-3;
  std::optional<int> ranks_per_case;
  ReportChoices report;
};

/// The sweep that holds the trials of the first round.
SweepRequest first_request_of(const CalibrateOptions& options) {
  if (options.fitted.size() > most_fitted_keys)
    throw InputError("--fit", fmt::format("at most {} keys can be fitted", most_fitted_keys));
  Calibration calibration;
  for (const std::string& text : options.fitted)
    calibration.fitted.push_back(parse_fitted_key(text));
  for (const std::string& text : options.targets) calibration.targets.push_back(parse_target(text));
  const int fewest = default_round_size(static_cast<int>(options.fitted.size()));
  calibration.round_size = options.round_size > 0 ? options.round_size : fewest;
  if (calibration.round_size < fewest) {
    throw InputError(fmt::format("--trials-per-round {}", options.round_size),
                     fmt::format("these keys need at least {}", fewest));
  }
  const CaseGrid grid = calibration.grid_of(calibration.with_next_round({}, {}));
  grid.require_apart_from(options.run.overrides);
  return {options.run.scene, options.run.overrides, grid, measures_of(calibration), calibration};
}

/// Locks the folder, and chooses the trials. Only the root rank has one.
class Calibrator {
 public:
  Calibrator(const CalibrateOptions& options, SweepRequest request)
      : options_(options),
        request_(with_earlier_trials(std::move(request))),
        folder_(options.run.out, request_, {options.run.resume, options.run.overwrite, {}}) {}

  [[nodiscard]] const CaseWorkList& work_list() const { return folder_.work_list(); }
  [[nodiscard]] std::vector<double> values() const {
    return calibration().values_in(request_.grid);
  }

  /// Call it when all trials so far have ended. Returns false if no further round is to be run.
  bool plan_next_round() {
    const std::vector<MeasuredValues> measured = kept_measures_of(request_, options_.run.out);
    const std::optional<int> best = calibration().best_of(measured);
    if (!best) return false;
    const int round = request_.grid.size() / calibration().round_size;
    const double miss = calibration().miss_of(measured[*best - 1]);
    say(fmt::format("After round {}, the best is {}, which misses by {:.2f}%", round,
                    request_.grid.label_of(*best), 100 * miss));
    if (round >= options_.rounds || miss <= options_.tolerance) return false;
    request_.grid = calibration().grid_of(calibration().with_next_round(values(), measured));
    folder_.extend(request_.grid);
    return true;
  }

  void sum_up(bool was_stopped) const {
    const std::filesystem::path& out = options_.run.out;
    const std::vector<MeasuredValues> measured = kept_measures_of(request_, out);
    const std::optional<int> best = calibration().best_of(measured);
    if (best) folder_.keep_as_best(*best);
    // A calibration that was asked to stop has no time to render pictures.
    write_sweep_overview(out, was_stopped ? ReportChoices{.pictures = 0} : options_.report);
    if (why_no_charts()) fmt::print(stderr, "scree: warning: {}\n", *why_no_charts());
    if (was_stopped) return;
    if (!best) throw RunError("no trial has given its measures; " + first_failure());
    for (std::size_t target = 0; target < calibration().targets.size(); ++target)
      tell_of_target(target, measured, *best);
    warn_of_doubts(calibration().miss_of(measured[*best - 1]));
    say(fmt::format("Its scene is {}, the table {}, and the report {}",
                    (out / best_scene_file).string(), (out / sweep_table_file).string(),
                    (out / file_names::report).string()));
  }

 private:
  [[nodiscard]] const Calibration& calibration() const { return *request_.calibration; }

  [[nodiscard]] SweepRequest with_earlier_trials(SweepRequest request) const {
    if (options_.run.overwrite || !holds_sweep(options_.run.out)) return request;
    const SweepRequest held = read_sweep_plan(options_.run.out).request;
    if (held.calibration == request.calibration) request.grid = held.grid;
    return request;
  }

  void tell_of_target(std::size_t target, const std::vector<MeasuredValues>& measured,
                      int best) const {
    const auto& [measure, wanted] = calibration().targets[target];
    say(fmt::format("{} is {:.6g}, for a target of {:.6g}", measure, measured[best - 1][target],
                    wanted));
    double lowest = not_known;
    double highest = not_known;
    for (const MeasuredValues& trial : measured) {
      lowest = std::fmin(lowest, trial[target]);
      highest = std::fmax(highest, trial[target]);
    }
    const bool is_met = calibration().miss_of(measured[best - 1]) <= options_.tolerance;
    if (is_met || (lowest <= wanted && wanted <= highest)) return;
    fmt::print(stderr,
               "scree: warning: no trial reaches {} = {:.6g}: they give {:.6g} to {:.6g}. Widen "
               "the bounds, or fit another key\n",
               measure, wanted, lowest, highest);
  }

  void warn_of_doubts(double miss) const {
    if (miss > std::max(doubtful_miss, options_.tolerance))
      fmt::print(stderr, "scree: warning: the best trial misses by {:.0f}%\n", 100 * miss);
    if (calibration().fitted.size() <= calibration().targets.size()) return;
    fmt::print(
        stderr,
        "scree: warning: there are more keys than targets, so other values may fit as well\n");
  }

  [[nodiscard]] std::string first_failure() const {
    const std::string name = request_.grid.name_of(1);
    const CaseFolder first(options_.run.out / name);
    const std::vector<std::string> errors = first.kept_measures(request_.measures).errors;
    return name + ": " + (errors.empty() ? first.outcome().error : errors.front());
  }

  void say(const std::string& news) const {
    if (options_.run.quiet) return;
    fmt::print("{}\n", news);
    std::fflush(stdout);
  }

  const CalibrateOptions& options_;
  SweepRequest request_;
  SweepFolder folder_;
};

void calibrate(const CalibrateOptions& options, const Communicator& ranks) {
  SweepRequest request = first_request_of(options);
  CaseRunner runner(options.run, request, options.ranks_per_case, ranks);
  std::optional<Calibrator> calibrator;
  std::vector<double> values;
  ranks.together([&] {
    if (ranks.is_root()) values = calibrator.emplace(options, request).values();
  });
  bool was_stopped = false;
  for (std::vector<double> all; !(all = ranks.concatenate(values)).empty();) {
    request.grid = request.calibration->grid_of(all);
    was_stopped = !runner.work_through(calibrator ? calibrator->work_list() : CaseWorkList{});
    // A signal may have cut a measure short, and no round must be planned without it.
    was_stopped = ranks.max(was_stopped || has_been_signalled() ? 1 : 0) != 0;
    values.clear();
    ranks.together([&] {
      if (calibrator && !was_stopped && calibrator->plan_next_round())
        values = calibrator->values();
    });
  }
  ranks.together([&] {
    if (calibrator) calibrator->sum_up(was_stopped);
  });
  if (was_stopped) throw Stopped{};
}

}  // namespace

Action declare_calibrate(CLI::App& command) {
  const auto options = std::make_shared<CalibrateOptions>();
  add_scene_options(command, options->run);
  command.add_option("--fit", options->fitted, "A key, and the bounds of its value")
      ->type_name("KEY=LOW:HIGH")
      ->allow_extra_args(false)
      ->required();
  command.add_option("--target", options->targets, "What was measured, such as repose_degrees=31")
      ->type_name("MEASURE=VALUE")
      ->allow_extra_args(false)
      ->required();
  command
      .add_option("--out", options->run.out, "The folder for the trials, best.toml and the report")
      ->required();
  command.add_option("--rounds", options->rounds, "Of trials, at most; by default 5")
      ->check(CLI::Range(1, 30));
  command
      .add_option("--trials-per-round", options->round_size,
                  "They run side by side; by default 4 for one key, 8 for two and 12 for three")
      ->check(CLI::Range(1, 300));
  command
      .add_option("--tolerance", options->tolerance,
                  "Ends once a trial misses by no more than this share; by default 0.001")
      ->check(CLI::Range(0.0, 1.0));
  add_device_options(command, options->run);
  add_run_options(command, options->run);
  add_group_option(command, options->ranks_per_case);
  add_picture_option(command, options->report);
  return [options](const Communicator& ranks) { calibrate(*options, ranks); };
}

}  // namespace scree
