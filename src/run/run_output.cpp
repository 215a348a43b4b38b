#include "src/run/run_output.hpp"

#include <algorithm>

#include "src/run/problem_export.hpp"
#include "src/run/usage.hpp"

namespace scree {

RunOutput::RunOutput(Launch& launch, RunMonitor& monitor, ResultsFolder folder, bool overwrite,
                     const std::optional<Checkpoint>& resumed)
    : context_(launch.context()),
      model_(launch.model()),
      simulation_(launch.simulation()),
      monitor_(monitor),
      first_step_(report().step),
      recorder_(model_.scene, scene_as_run(model_.scene, model_.solver), std::move(folder),
                overwrite, context_.ranks,
                resumed ? std::optional(resumed->head().bookmark) : std::nullopt),
      checkpoints_(model_.scene.checkpoint_interval) {}

void RunOutput::record(bool last) {
  if (recorder_.row_is_due(report(), last) && !model_.scene.formulas_read_probes)
    simulation_.measure_probes();
  recorder_.record_series(report(), last);
  export_problem(folder().path(), model_, simulation_, context_.ranks);
  if (recorder_.frame_is_due(report(), last)) {
    recorder_.write_frame(report(), {simulation_.own_grains().all(),
                                     simulation_.own_normal_forces(), simulation_.active_groups()});
  }
  if (recorder_.network_is_due(report(), last))
    recorder_.write_network(report(), simulation_.own_force_links());
  if (recorder_.walls_are_due(report(), last))
    recorder_.write_walls(report(), simulation_.take_wall_maps());
  if (!recorder_.fields_are_due(report(), last)) return;
  const Averages averages = simulation_.measure();
  for (std::size_t i = 0; i < model_.scene.fields.size(); ++i) {
    recorder_.write_field(report(), i, averages.on(model_.scene.fields[i]));
  }
}

void RunOutput::save_checkpoint() {
  const double began = now();
  simulation_.cache_impulses();
  write_checkpoint(folder().path(), context_, model_, simulation_, recorder_.commit(report()));
  checkpoint_seconds_ = now() - began;
}

void RunOutput::write_final() {
  simulation_.release_solver();
  recorder_.write_final(report(), simulation_.own_grains().all());
}

void RunOutput::write_summary(const std::string& status, const std::string& error) {
  const double began = now();
  const HostGrains own = simulation_.own_grains();
  Summary summary = summarise(context_, simulation_, own);
  summary.status = status;
  summary.error = error;
  summary.first_step = first_step_;
  summary.fallen = monitor_.count_fallen(simulation_, own);
  summary.warnings = monitor_.warnings();
  recorder_.write_summary(report(), summary);
  // The state hash reads every grain, so summaries are spaced to take at most 1% of the time.
  next_summary_ = now() + std::max(2.0, 100 * (now() - began));
}

}  // namespace scree
