// scree run
#include <fmt/core.h>

#include <algorithm>
#include <csignal>

#include "kernels/failure.hpp"
#include "src/program/launch.hpp"
#include "src/program/problem_export.hpp"
#include "src/program/progress.hpp"
#include "src/program/stopping.hpp"
#include "src/program/usage.hpp"
#include "src/program/warnings.hpp"
#include "src/results/recorder.hpp"

namespace scree {
namespace {

class Run {
 public:
  Run(const Options& options, const Communicator& ranks)
      : options_(options),
        ranks_(ranks),
        folder_(options.out.empty() ? "out" / options.scene.stem() : options.out),
        claim_(folder_, ranks),
        resumed_(find_checkpoint()),
        launch_(load_scene(options, ranks), options, ranks, clock_, resumed_),
        model_(launch_.model()),
        simulation_(launch_.simulation()),
        first_step_(report().step),
        recorder_(model_.scene, scene_as_run(model_.scene, model_.solver), std::move(claim_),
                  options.overwrite || options.resume, ranks,
                  resumed_ ? std::optional(resumed_->head().bookmark) : std::nullopt),
        checkpoints_(model_.scene.checkpoint_interval, model_.scene.step),
        stop_watch_(options.wall_time),
        watchman_(model_, ranks) {}

  /// Returns whether it got there.
  bool to_the_end() {
    if (!resumed_) print_warnings(model_, simulation_, ranks_);
    for (const std::string& warning : recorder_.folder().warnings()) warn(warning, ranks_);
    if (checkpoints_.is_on() || options_.wall_time > 0)
      require_room_for_checkpoint(folder_, ranks_);
    listen_for(SIGTERM);
    listen_for(SIGINT);
    const auto phase = clock_.enter(Phase::output);
    bool is_done = false;
    try {
      is_done = take_steps();
      // A checkpoint that is there must not be left behind the results.
      if (!is_done || checkpoints_.is_on() || resumed_) save_checkpoint();
      if (is_done) recorder_.write_final(report(), simulation_.own_grains().all());
      write_summary(is_done ? "done" : "stopped");
    } catch (const Failure& failure) {
      note_failure(failure);
      throw;
    }
    if (ranks_.is_root()) print_outcome(is_done);
    return is_done;
  }

 private:
  [[nodiscard]] const StepReport& report() const { return simulation_.report(); }
  [[nodiscard]] Workplace workplace() { return {launch_.device(), ranks_, clock_}; }

  [[nodiscard]] std::optional<Checkpoint> find_checkpoint() const {
    if (!options_.resume || !Checkpoint::exists_in(folder_, ranks_)) return std::nullopt;
    return Checkpoint(folder_, ranks_);
  }

  bool take_steps() {
    Progress progress(model_, ranks_.is_root() && !options_.quiet, first_step_,
                      clock_.total_seconds());
    // Only a step can end a run that was stopped, since that writes its last row and frame.
    bool last = simulation_.is_finished() && (!resumed_ || resumed_->head().is_finished);
    if (!resumed_) record(last);
    write_summary("running");
    // At least one step is taken, so that a job that is requeued for ever still gets on.
    while (!last) {
      const double began = clock_.total_seconds();
      simulation_.step();
      last = simulation_.is_finished();
      record(last);
      watchman_.look_at_inlets(simulation_, last);
      watchman_.look_at_joints(report());
      const double now = clock_.total_seconds();
      progress.update(report(), now, last);
      if (last) break;

      stop_watch_.note_step(now - began);
      enum Wish : std::uint8_t { go_on, sum_up, stop };
      const std::uint64_t wish = workplace().exchanging([&] {
        return ranks_.max(stop_watch_.says_stop(now) ? stop
                                                     : (now >= next_summary_ ? sum_up : go_on));
      });
      if (wish == stop) return false;
      if (checkpoints_.is_due(report().step, false)) save_checkpoint();
      if (wish == sum_up) write_summary("running");
    }
    return true;
  }

  void record(bool last) {
    const std::uint64_t step = report().step;
    if (recorder_.row_is_due(step, last) && !model_.scene.formulas_read_probes)
      simulation_.measure_probes();
    recorder_.record_series(report(), last);
    export_problem(folder_, model_, simulation_, ranks_);
    if (recorder_.frame_is_due(step, last))
      recorder_.write_frame(report(), simulation_.own_grains().all());
    if (recorder_.network_is_due(step, last))
      recorder_.write_network(report(), simulation_.own_force_links());
    if (!recorder_.fields_are_due(step, last)) return;
    const Averages averages = simulation_.measure();
    for (std::size_t i = 0; i < model_.scene.fields.size(); ++i) {
      recorder_.write_field(report(), i, averages.on(model_.scene.fields[i]));
    }
  }

  void save_checkpoint() {
    const double began = clock_.total_seconds();
    write_checkpoint(folder_, workplace(), model_, simulation_, recorder_.settle(report()));
    stop_watch_.note_checkpoint(clock_.total_seconds() - began);
  }

  void write_summary(const std::string& status, const std::string& error = "") {
    const double began = clock_.total_seconds();
    const HostGrains own = simulation_.own_grains();
    Summary summary = summarise(workplace(), simulation_, own);
    summary.status = status;
    summary.error = error;
    summary.first_step = first_step_;
    summary.fallen = watchman_.count_fallen(simulation_, own);
    recorder_.write_summary(report(), summary);
    // The hash reads every grain, so a large scene gets fewer summaries.
    const double now = clock_.total_seconds();
    next_summary_ = now + std::max(2.0, 100 * (now - began));
  }

  void note_failure(const Failure& failure) {
    try {
      write_summary("failed", failure.what());
    } catch (const Failure&) {
      // The disk may be what failed, and the first error is the one to show.
    }
  }

  void print_outcome(bool is_done) {
    const std::uint64_t unconverged = simulation_.tally().unconverged_steps;
    const SolverSettings& solver = model_.solver;
    if (unconverged > 0 && solver.tolerance > 0) {
      fmt::print(stderr,
                 "scree: warning: {} of {} steps did not reach solver.tolerance ({:.2g} m/s) in {} "
                 "sweeps; steps.csv has their residuals and overlaps\n",
                 unconverged, report().step, solver.tolerance, solver.iterations);
    }
    if (options_.quiet) return;
    fmt::print("{} steps in {:.1f} s on the {}. The results are in {}\n",
               report().step - first_step_, clock_.total_seconds(),
               launch_.device().is_gpu() ? "GPU" : "CPU", folder_.string());
    if (!is_done)
      fmt::print("Stopped at t = {:g} s with a checkpoint; --resume goes on from there\n",
                 report().time);
    // mpirun kills the other ranks when one ends with a status, so this cannot wait.
    std::fflush(stdout);
  }

  const Options& options_;
  Communicator ranks_;
  PhaseClock clock_;
  std::filesystem::path folder_;
  ResultsFolder claim_;  ///< until the recorder takes it
  std::optional<Checkpoint> resumed_;
  Launch launch_;
  const Model& model_;
  Simulation& simulation_;
  std::uint64_t first_step_;
  Recorder recorder_;
  Schedule checkpoints_;
  StopWatch stop_watch_;
  Watchman watchman_;
  double next_summary_ = 0;
};

}  // namespace

void run_scene(const Options& options, const Communicator& ranks) {
  if (!Run(options, ranks).to_the_end()) throw Stopped{};
}

}  // namespace scree
