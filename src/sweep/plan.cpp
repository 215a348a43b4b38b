#include "src/sweep/plan.hpp"

#include "comm/shared_file.hpp"
#include "src/report/json_file.hpp"
#include "src/results/folder.hpp"
#include "src/scene/as_run.hpp"
#include "src/scene/wording.hpp"

namespace scree {
namespace {

Calibration calibration_in(const JsonTree& json) {
  Calibration calibration{{}, {}, json.at("trials_per_round")};
  for (const JsonTree& range : json.at("fit"))
    calibration.fitted.push_back({range.at("key"), range.at("low"), range.at("high")});
  for (const JsonTree& target : json.at("target"))
    calibration.targets.push_back({target.at("measure"), target.at("value")});
  return calibration;
}

JsonTree json_of_calibration(const Calibration& calibration) {
  JsonTree json{{"trials_per_round", calibration.round_size}};
  for (const auto& [key, low, high] : calibration.fitted)
    json["fit"].push_back({{"key", key}, {"low", low}, {"high", high}});
  for (const auto& [measure, value] : calibration.targets)
    json["target"].push_back({{"measure", measure}, {"value", value}});
  return json;
}

SweepRequest request_in(const JsonTree& json) {
  std::vector<VariedKey> keys;
  for (const JsonTree& varied : json.at("vary"))
    keys.push_back({varied.at("key"), varied.at("values")});
  const bool calibrates = json.contains("calibration");
  SweepRequest request{
      json.at("scene").get<std::string>(), json.at("set"),
      CaseGrid(keys, calibrates ? CaseGrid::Kind::trials : CaseGrid::Kind::combinations)};
  if (calibrates) {
    request.measures =
        measures_of(request.calibration.emplace(calibration_in(json["calibration"])));
  } else {
    for (const JsonTree& measure : json.value("measure", JsonTree::array()))
      request.measures.emplace_back(measure.get<std::string>(), "--measure");
  }
  return request;
}

bool has_whole_rounds(const SweepRequest& request) {
  const Calibration& calibration = *request.calibration;
  return calibration.round_size > 0 && request.grid.size() % calibration.round_size == 0 &&
         request.grid.keys().size() == calibration.fitted.size();
}

}  // namespace

std::vector<RunMeasure> measures_of(const Calibration& calibration) {
  std::vector<RunMeasure> measures;
  measures.reserve(calibration.targets.size());
  for (const MeasuredTarget& target : calibration.targets)
    measures.emplace_back(target.measure, "--target");
  return measures;
}

std::vector<std::string> SweepRequest::settings_of(int number) const {
  std::vector<std::string> all = grid.settings_of(number);
  all.insert(all.begin(), settings.begin(), settings.end());
  return all;
}

Scene SweepRequest::scene_of(int number) const {
  try {
    return read_scene(scene, settings_of(number));
  } catch (const InputError& error) {
    // The scene's reader blames every setting on --set, so name the option that really gave it.
    const std::string message = error.what();
    for (const std::string& setting : grid.settings_of(number)) {
      const std::string place = "--set " + excerpt(setting) + ": ";
      if (message.starts_with(place))
        throw InputError(grid.option() + (' ' + excerpt(setting)), message.substr(place.size()));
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
    plan = {request_in(json), json.at("sample_case"), json.at("sample_scene")};
  });
  if (plan->sample < 1 || plan->sample > plan->request.grid.size())
    throw InputError(file.string(), "this is damaged: its sample_case is none of its cases");
  if (plan->request.calibration && !has_whole_rounds(plan->request))
    throw InputError(file.string(), "this is damaged: its trials are not whole rounds");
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
  if (plan.request.calibration) {
    json["calibration"] = json_of_calibration(*plan.request.calibration);
  } else {
    for (const RunMeasure& measure : plan.request.measures)
      json["measure"].push_back(measure.text());
  }
  // A path need not be UTF-8.
  const std::string text = json.dump(2, ' ', false, JsonTree::error_handler_t::replace) + '\n';
  as_input_error([&] { replace_file(folder / sweep_plan_file, text, Communicator{}); });
}

void require_same_sweep(const std::filesystem::path& folder, const SweepRequest& request) {
  const SweepPlan plan = read_sweep_plan(folder);
  const auto refuse = [&](const std::string& difference) {
    throw InputError(folder.string(), "the folder holds another sweep: " + difference +
                                          ". Replace all of it with --overwrite" +
                                          (request.calibration ? "" : " and no --case") +
                                          ", or choose another folder with --out");
  };
  const SweepRequest& held = plan.request;
  if (held.calibration != request.calibration || held.grid.keys() != request.grid.keys())
    refuse("it has " +
           (held.calibration ? held.calibration->as_options() : held.grid.as_options()));
  if (const auto difference =
          difference_from_plan(plan.sample_scene, request.scene_of(plan.sample)))
    refuse(*difference);
}

}  // namespace scree
