#include "src/run/self_test.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>

#include "kernels/failure.hpp"
#include "src/restart/beginning.hpp"
#include "src/results/state_hash.hpp"
#include "src/step/readings.hpp"

namespace scree {

// The files of self_test/.
std::string_view self_test_flow();
std::string_view self_test_shapes();
std::string_view self_test_joints();
std::string_view self_test_plant();
std::string_view self_test_bed();
std::string_view self_test_sleep();
std::string_view self_test_laboratory();

namespace {

/// Small scenes that use the same kernels as `model`, with its contact laws, since each law has
/// kernels of its own. The first scene can also run across ranks.
std::vector<Scene> scenes_like(const Model& model) {
  Device host;
  const Rules rules = Interactions(host, model).on_host();
  std::vector<std::string> laws;
  if (rules.has_turning_resistance) laws.emplace_back("material.glass.rolling_friction=0.1");
  if (rules.has_cohesion) laws.emplace_back("material.glass.cohesion_force=0.01");
  if (rules.has_liquid)
    laws.emplace_back("material.glass.liquid={ volume = 1e-9, surface_tension = 1 }");
  if (rules.has_elasticity) laws.emplace_back("material.glass.youngs_modulus=1e8");

  std::vector<Scene> scenes;
  const auto add = [&](std::string_view text, const std::vector<std::string>& settings) {
    scenes.push_back(parse_scene(text, "the GPU's self-test", settings));
    scenes.back().solver.friction_model = model.solver.friction_model;
  };
  std::string text(self_test_flow());
  const auto is_shaped = [](const GrainsTable& table) { return table.shape.has_value(); };
  if (std::ranges::any_of(model.scene.grains, is_shaped)) text += self_test_shapes();
  if (!model.scene.joints.empty()) text += self_test_joints();
  const auto is_mapped = [&](const BodyTable& body) { return model.scene.is_mapped(body); };
  const bool has_maps = std::ranges::any_of(model.scene.bodies, is_mapped);
  const bool is_plant = has_maps || model.scene.fluid || !model.scene.meters.empty();
  const std::string plant(is_plant ? self_test_plant() : "");
  text += plant;
  const auto with_laws = [&](std::vector<std::string> settings) {
    settings.insert(settings.end(), laws.begin(), laws.end());
    return settings;
  };
  add(text, with_laws({"solver.iterations=12"}));
  add(self_test_bed(), {});
  if (may_sleep(model)) add(self_test_sleep(), {});
  if (model.scene.cell || !model.scene.bonds.empty()) add(self_test_laboratory(), laws);
  // Only one step of this scene is run, since it is subdivided and its impacts take hundreds of
  // sweeps.
  const bool has_impacts = rules.has_restitution || has_maps;
  if (has_impacts) laws.emplace_back("material.glass.restitution=0.5");
  if (has_impacts || model.solver.chooses_sweeps || model.scene.step == 0)
    add(std::string(self_test_flow()) + plant, with_laws({"time.end=0.002"}));
  return scenes;
}

/// A hash that does not depend on the order of the items.
template <class T>
std::uint64_t digest_of(const std::vector<T>& items) {
  std::uint64_t sum = 0;
  for (const T& item : items) sum += XXH3_64bits(&item, sizeof item);
  return sum;
}

/// Runs the scene, and hashes its final state and all that the results measure in it.
std::uint64_t digest_of_run(Scene scene, const RankContext& context) {
  const Communicator& ranks = context.ranks;
  Beginning beginning = begin(scene, ranks);
  const Model model(scene, beginning.census);
  Simulation simulation(context, model, std::move(beginning.initial_state));
  while (!simulation.is_finished()) simulation.step();

  simulation.cache_impulses();
  std::vector<Vec3d> forces;
  for (const LoadedPair& pair : simulation.own_loaded_pairs()) forces.push_back(pair.force);
  std::uint64_t digest = ranks.sum(digest_of(forces) + digest_of(simulation.own_normal_forces()));
  // The stored contact impulses, copied out as for a checkpoint.
  const Migrants stored = simulation.own_store().copy_out(context.device);
  digest += ranks.sum(digest_of(stored.cached_impulses));
  simulation.measure_probes();
  std::vector<double> measures = readings_of(simulation.report());
  for (const FieldTable& field : scene.fields) {
    for (const Means& cell : simulation.measure().on(field)) append_readings(measures, cell);
  }
  digest += digest_of(measures);
  for (const WallMap& map : simulation.take_wall_maps()) digest += digest_of(map.loads);
  return digest + state_hash(simulation.own_grains().all(), simulation.report(), ranks);
}

}  // namespace

void test_gpus(const Model& model, const RankContext& context) {
  const Communicator& ranks = context.ranks;
  Gpu& gpu = context.device.gpu();
  Device on_gpu(gpu);
  Device on_cpu;
  PhaseClock clock;
  const auto require = [&](std::uint64_t expected, const Scene& scene, const RankContext& where) {
    std::string fault = "it does not give the CPU's bits";
    try {
      if (digest_of_run(scene, where) == expected) return;
    } catch (const Failure& failure) {
      fault = failure.what();
    }
    throw RunError(fmt::format(
        "the {} of rank {} failed its self-test{}: {}. Its results could be wrong, so nothing was "
        "run. Use --device cpu, and report this with the output of cluster/gpu-check",
        gpu.info().name, ranks.rank(), where.ranks.size() > 1 ? " with the other ranks" : "",
        fault));
  };
  const std::vector<Scene> scenes = scenes_like(model);
  std::vector<std::uint64_t> expected;
  ranks.together([&] {
    for (const Scene& scene : scenes) {
      expected.push_back(digest_of_run(scene, {on_cpu, Communicator{}, clock}));
      require(expected.back(), scene, {on_gpu, Communicator{}, clock});
    }
  });
  if (ranks.size() > 1)
    require(expected.front(), scenes.front(), {on_gpu, ranks, clock, context.transport});
}

}  // namespace scree
