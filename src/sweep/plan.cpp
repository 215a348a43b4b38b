#include "src/sweep/plan.hpp"

#include "comm/shared_file.hpp"
#include "src/report/json_file.hpp"
#include "src/results/folder.hpp"
#include "src/scene/as_run.hpp"
#include "src/scene/wording.hpp"

namespace scree {

std::vector<std::string> SweepRequest::settings_of(int number) const {
  std::vector<std::string> all = grid.settings_of(number);
  all.insert(all.begin(), settings.begin(), settings.end());
  return all;
}

Scene SweepRequest::scene_of(int number) const {
  try {
    return read_scene(scene, settings_of(number));
  } catch (const InputError& error) {
    // The scene takes every setting for one of --set.
    const std::string message = error.what();
    for (const std::string& setting : grid.settings_of(number)) {
      const std::string place = "--set " + excerpt(setting) + ": ";
      if (message.starts_with(place))
        throw InputError("--vary " + excerpt(setting), message.substr(place.size()));
    }
    throw;
  }
}

std::string scene_as_planned(const Scene& scene) {
  SolverSettings solver = scene.solver;
  solver.tolerance = scene.tolerance.value_or(0);
  solver.margin = scene.margin.value_or(0);
  return without_grain_defaults(scene_as_run(scene, solver), scene);
}

std::optional<std::string> difference_from_plan(std::string_view then, const Scene& scene) {
  const std::string planned = without_grain_defaults(then, scene);
  // Release 0.1.0 wrote its default of 500 sweeps into a scene that gave none.
  const bool has_old_defaults =
      scene.solver.chooses_sweeps && planned.find("\niterations = 500\n") != std::string::npos;
  return first_difference(
      planned, scene_as_planned(has_old_defaults ? with_defaults_of(scene, planned, "") : scene));
}

std::string without_grain_defaults(std::string_view as_run, const Scene& scene) {
  Value document = parse_as_run(as_run);
  if (Value* solver = document.find("solver")) {
    if (!scene.tolerance) solver->erase("tolerance");
    if (!scene.margin) solver->erase("margin");
  }
  return write_document(document);
}

bool holds_sweep(const std::filesystem::path& folder) { return is_there(folder / sweep_plan_file); }

SweepPlan read_sweep_plan(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / sweep_plan_file;
  std::optional<SweepPlan> plan;
  read_json_file(file, "the plan of a sweep", [&](const JsonTree& json) {
    std::vector<VariedKey> keys;
    for (const JsonTree& varied : json.at("vary"))
      keys.push_back({varied.at("key"), varied.at("values")});
    plan = {{json.at("scene").get<std::string>(), json.at("set"), CaseGrid(std::move(keys))},
            json.at("sample_case"),
            json.at("sample_scene")};
  });
  if (plan->sample < 1 || plan->sample > plan->request.grid.size())
    throw InputError(file.string(), "this is damaged: its sample_case is none of its cases");
  return *plan;
}

void write_sweep_plan(const std::filesystem::path& folder, const SweepPlan& plan) {
  JsonTree json{{"scene", plan.request.scene.string()},
                {"set", plan.request.settings},
                {"vary", JsonTree::array()},
                {"sample_case", plan.sample},
                {"sample_scene", plan.sample_scene}};
  for (const VariedKey& varied : plan.request.grid.keys())
    json["vary"].push_back({{"key", varied.key}, {"values", varied.values}});
  // A path need not be UTF-8.
  const std::string text = json.dump(2, ' ', false, JsonTree::error_handler_t::replace) + '\n';
  blame_input([&] { replace_file(folder / sweep_plan_file, text, Communicator{}); });
}

void require_same_sweep(const std::filesystem::path& folder, const SweepRequest& request) {
  const SweepPlan plan = read_sweep_plan(folder);
  const auto refuse = [&](const std::string& difference) {
    throw InputError(folder.string(), "the folder holds another sweep: " + difference +
                                          ". Replace all of it with --overwrite and no --case, or "
                                          "choose another folder with --out");
  };
  if (plan.request.grid.keys() != request.grid.keys())
    refuse("it has " + plan.request.grid.as_options());
  if (const auto difference =
          difference_from_plan(plan.sample_scene, request.scene_of(plan.sample)))
    refuse(*difference);
}

}  // namespace scree
