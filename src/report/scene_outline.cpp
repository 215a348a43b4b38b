#include "src/report/scene_outline.hpp"

#include <cmath>

#include "kernels/failure.hpp"
#include "src/report/result_text.hpp"
#include "src/results/file_names.hpp"
#include "src/scene/as_run.hpp"
#include "src/scene/scene.hpp"

namespace scree {
namespace {

double tolerance_in(Value document) {
  Value* solver = document.find("solver");
  const Value* tolerance = solver != nullptr ? solver->find("tolerance") : nullptr;
  const auto* number = tolerance != nullptr ? std::get_if<double>(&tolerance->content) : nullptr;
  return number != nullptr ? *number : not_known;
}

double smallest_radius_in(const Scene& scene) {
  double smallest = not_known;
  for (const GrainsTable& table : scene.grains) {
    const auto* fill = std::get_if<GrainFill>(&table.source);
    if (fill != nullptr && fill->min_radius > 0) smallest = std::fmin(smallest, fill->min_radius);
  }
  for (const BodyTable& body : scene.bodies) {
    if (!is_free(body)) continue;
    for (const BodyShape& part : body.shapes) {
      if (is_compact(part.shape)) smallest = std::fmin(smallest, part.shape.bound);
    }
  }
  return smallest;
}

void take_names(const Scene& scene, SceneOutline& outline) {
  for (const bool free : {true, false}) {
    for (const BodyTable& body : scene.bodies) {
      if (is_free(body) == free) outline.names[file_names::body_series].push_back(body.name);
    }
  }
  for (const JointTable& joint : scene.joints) {
    outline.names[file_names::joint_series].push_back(joint.name);
    outline.joint_turns[joint.name] = joint.type != JointType::prismatic &&
                                      joint.type != JointType::distance &&
                                      joint.type != JointType::spring;
  }
  for (const SinkTable& sink : scene.sinks)
    outline.names[file_names::sink_series].push_back(sink.name);
  for (const MeterTable& meter : scene.meters)
    outline.names[file_names::meter_series].push_back(meter.name);
  for (const BondTable& bond : scene.bonds)
    outline.names[file_names::bond_series].push_back(bond.name);
  for (const GrainsTable& table : scene.grains) outline.grains_tables.push_back(table.name);
  for (const FieldTable& field : scene.fields) outline.fields.push_back(field.name);
  for (const ProbeTable& probe : scene.probes)
    outline.names[file_names::probe_series].push_back(probe.name);
}

void take_scene(const Scene& scene, SceneOutline& outline) {
  if (scene.step > 0) outline.step = scene.step;
  outline.end = scene.end;
  if (!scene.solver.chooses_sweeps) outline.iterations = scene.solver.iterations;
  outline.min_radius = smallest_radius_in(scene);
  outline.rebalances = scene.max_imbalance > 0;
  outline.is_elastic = is_elastic(scene);
  outline.warnings = scene.warnings;
  take_names(scene, outline);
}

}  // namespace

SceneOutline outline_of(const Scene& scene) {
  SceneOutline outline;
  take_scene(scene, outline);
  return outline;
}

SceneOutline read_scene_outline(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / file_names::scene;
  SceneOutline outline;
  try {
    outline.text = read_result(file);
    outline.tolerance = tolerance_in(parse_as_run(outline.text));
    take_scene(parse_scene(outline.text, file), outline);
  } catch (const Failure& failure) {
    outline.mistake = failure.what();
  }
  return outline;
}

}  // namespace scree
