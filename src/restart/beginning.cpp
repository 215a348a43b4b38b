#include "src/restart/beginning.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/failure.hpp"
#include "src/results/csv.hpp"

namespace scree {
namespace {

/// Describes the first key that affects the motion and differs from the checkpoint's scene, if any.
std::optional<std::string> difference_from(const Checkpoint& checkpoint, const Scene& scene) {
  const CheckpointHead& head = checkpoint.head();
  // The solver's defaults follow the grains' sizes, so they come from the checkpoint's census.
  SolverSettings solver = scene.solver;
  const bool has_same_tables = scene.grains.size() == head.census.groups.size();
  if (has_same_tables) solver = Model(scene, head.census).solver;
  try {
    return first_difference(head.scene, scene_as_run(scene, solver));
  } catch (const InputError& error) {
    throw InputError(checkpoint.path().string(),
                     fmt::format("Scree {} wrote it, of a scene that version {} cannot read: {}",
                                 head.program, SCREE_VERSION, error.what()));
  }
}

[[noreturn]] void refuse_other_scene(const Checkpoint& checkpoint, const std::string& difference) {
  throw InputError(checkpoint.path().string(),
                   "the checkpoint is of another scene: " + difference +
                       ". To go on with other settings, name this folder in start.from, and "
                       "choose a new one with --out");
}

/// Refuses a scene that differs from the checkpoint's. If only defaults differ, the scene takes
/// those with which the run began. Its warnings were shown at that start, so they are cleared.
void match_scene(Scene& scene, const Checkpoint& checkpoint) {
  scene.warnings.clear();
  const std::optional<std::string> difference = difference_from(checkpoint, scene);
  if (!difference) return;
  const CheckpointHead& head = checkpoint.head();
  try {
    scene = with_defaults_of(scene, head.scene, head.given_scene);
  } catch (const InputError&) {
    refuse_other_scene(checkpoint, *difference);  // the old defaults do not fit the new keys
  }
  if (const auto remaining = difference_from(checkpoint, scene))
    refuse_other_scene(checkpoint, *remaining);
  scene.warnings.clear();
  if (!head.given_scene.empty()) return;
  scene.warnings.push_back(fmt::format(
      "{}: the run goes on with the checkpoint's values for the keys that the scene leaves out, "
      "and not with their defaults: {} by default. If you removed a key in order to change it, "
      "name this folder in start.from instead",
      checkpoint.path().string(), *difference));
}

void require_later_end(const Scene& scene, const Checkpoint& checkpoint) {
  const StepReport& reached = checkpoint.head().resume_state.report;
  const bool is_past = checkpoint.head().is_finished
                           ? scene.had_ended(reached.step, reached.time_before)
                           : scene.has_ended(reached.step, reached.time);
  if (!is_past) return;
  throw InputError(checkpoint.path().string(),
                   fmt::format("the run has already reached t = {} s, so time.end must be later",
                               tidy_time(reached.time)));
}

}  // namespace

Beginning begin(Scene& scene, const Communicator& ranks, std::uint64_t host_bytes) {
  if (scene.start_from) return branch(scene, ranks, host_bytes);
  Population population = populate(scene, ranks, {}, host_bytes);
  std::ranges::copy(population.warnings, std::back_inserter(scene.warnings));
  return {population.census, {.grains = {std::move(population.grains)}, .cuts = population.cuts}};
}

Beginning resume(Scene& scene, const Checkpoint& checkpoint, const Communicator& ranks,
                 std::uint64_t host_bytes) {
  ranks.together([&] { match_scene(scene, checkpoint); });
  require_later_end(scene, checkpoint);
  const CheckpointHead& head = checkpoint.head();
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    scene.bodies[i].pose = head.bodies[i].pose;
    scene.bodies[i].velocity = head.bodies[i].velocity;
    scene.bodies[i].angular_velocity = head.bodies[i].angular_velocity;
  }
  Migrants grains = checkpoint.read_grains(host_bytes);
  Cuts cuts = cut_evenly(grains.grains, {}, ranks);
  return {head.census, {std::move(grains), std::move(cuts), head.solver_state, head.resume_state}};
}

}  // namespace scree
