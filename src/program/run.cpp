// scree run
#include "src/run/run.hpp"

#include <fmt/format.h>

#include <csignal>

#include "src/program/commands.hpp"
#include "src/program/progress.hpp"
#include "src/program/stopping.hpp"

namespace scree {
namespace {

void take_steps(Run& run, const Options& options, const Communicator& ranks) {
  Progress progress(run.launch().model(), ranks.is_root() && !options.quiet, run.report().step,
                    run.seconds());
  StopCondition stop_condition(options.wall_time);
  // At least one step is taken, so that a job that is requeued repeatedly makes progress.
  while (!run.is_finished()) {
    const double began = run.seconds();
    run.step([&] {
      stop_condition.note_step(run.seconds() - began);
      stop_condition.note_checkpoint(run.checkpoint_seconds());
      return stop_condition.should_stop(run.seconds());
    });
    const double now = run.seconds();
    progress.update(run.report(), now, run.is_finished());
    stop_condition.note_step(now - began);
    if (run.is_finished() || run.pause()) return;
  }
}

void print_outcome(Run& run, std::uint64_t first_step, const std::filesystem::path& folder) {
  fmt::print("{} steps in {:.1f} s on the {}. The results are in {}\n",
             run.report().step - first_step, run.seconds(),
             run.launch().context().device.is_gpu() ? "GPU" : "CPU", folder.string());
  if (!run.is_finished()) {
    fmt::print("Stopped at t = {:g} s with a checkpoint; --resume goes on from there\n",
               run.report().time);
  }
  // Flush at once: mpirun kills the other ranks when one exits with a nonzero status.
  std::fflush(stdout);
}

}  // namespace

void run_scene(const Options& options, const Communicator& ranks) {
  const std::filesystem::path folder =
      options.out.empty() ? "out" / options.scene.stem() : options.out;
  Run run([&] { return read_scene(options.scene, options.overrides); }, options.device_request(),
          {folder, options.overwrite, options.resume}, ranks, print_warning);
  const std::uint64_t first_step = run.report().step;
  if (options.wall_time > 0) require_room_for_checkpoint(folder, ranks);
  listen_for(SIGTERM);
  listen_for(SIGINT);
  run.begin();
  const RankContext& context = run.launch().context();
  if (context.device.is_gpu() && ranks.size() > 1 && ranks.is_root() && !options.quiet)
    fmt::print("{} ranks on GPUs, with the transport {}\n", ranks.size(),
               name_of(context.transport.kind()));
  take_steps(run, options, ranks);
  run.end();
  if (ranks.is_root() && !options.quiet) print_outcome(run, first_step, folder);
  if (!run.is_finished()) throw Stopped{};
}

}  // namespace scree
