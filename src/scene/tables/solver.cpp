// [solver]: the contact solver's method and effort.
#include <algorithm>

#include "src/scene/solver_choice.hpp"
#include "src/scene/tables/tables.hpp"

namespace scree {
namespace {

int read_sweeps(const Table& table, std::string_view key, std::int64_t fallback, int fewest) {
  return static_cast<int>(table.get(key, {fallback}).whole(fewest, limits::sweeps));
}

Stabilisation read_stabilisation(const Table& table) {
  const std::optional<Field> fastest = table.find("stabilisation_clamp");
  const Field factor = table.get("stabilisation_factor", {fastest ? 1.0 : 0.0});
  Stabilisation stabilisation{static_cast<float>(factor.within({0, 1, ""}))};
  if (!fastest) return stabilisation;
  if (stabilisation.factor == 0) fastest->refuse("has no effect while stabilisation_factor is 0");
  stabilisation.clamp = static_cast<float>(fastest->within({0, limits::component.high, " m/s"}));
  return stabilisation;
}

void require_default_sweeps(const Table& table, const SolverSettings& solver,
                            const std::string& needs) {
  const auto refuse_if = [&](bool is_unfit, std::string_view key) {
    if (is_unfit) table.get(key).refuse("needs " + needs);
  };
  refuse_if(solver.method != Method::accelerated, "method");
  refuse_if(solver.bounds != BoundUpdate::continuous, "bounds");
  refuse_if(!solver.is_for_kernels(), "friction_model");
  refuse_if(!solver.warm_start, "warm_start");
  refuse_if(solver.stabilisation.factor > 0, "stabilisation_factor");
}

/// Sleep is on by default only if the run chooses its sweeps, since a fixed number of sweeps
/// promises a known cost.
bool read_sleep(const Table& table, const Scene& scene) {
  const SolverSettings& solver = scene.solver;
  const char* const obstacle =
      needs_default_sweeps(scene) != nullptr ? needs_default_sweeps(scene)
      : scene.fluid              ? "a scene without a [fluid], whose flow may change at any time"
      : !solver.is_for_kernels() ? "the method accelerated or pgj, with a friction model of theirs"
      : !solver.warm_start       ? "warm_start, since sleepers keep their impulses"
                                 : nullptr;
  if (!table.find("sleep") && (obstacle != nullptr || !solver.chooses_sweeps)) return false;
  const Field sleep = table.get("sleep", {true});
  if (sleep.boolean() && obstacle != nullptr) sleep.refuse(std::string("needs ") + obstacle);
  return sleep.boolean();
}

}  // namespace

const char* needs_default_sweeps(const Scene& scene) {
  if (is_elastic(scene)) return "rigid materials, but one has a youngs_modulus";
  if (!scene.bonds.empty()) return "a scene without bonds";
  return scene.cell ? "a scene without a [cell]" : nullptr;
}

bool can_be_stacked(const Scene& scene) {
  const auto is_flat_sided = [](const BodyShape& part) {
    const ShapeType type = part.shape.type;
    return type == ShapeType::box || type == ShapeType::cylinder || type == ShapeType::convex ||
           part.shape.is_free;
  };
  const auto in_grains = [&](const GrainsTable& table) {
    return table.shape && std::ranges::any_of(table.shape->parts, is_flat_sided);
  };
  if (std::ranges::any_of(scene.grains, in_grains)) return true;
  // Only loose bodies count: joints and prescribed motions hold exactly, so a machine's parts do
  // not lean as bricks do.
  std::vector<bool> is_loose(scene.bodies.size(), true);
  for (const JointTable& joint : scene.joints) {
    for (const Index end : joint.bodies) {
      if (end != no_index) is_loose[end] = false;
    }
  }
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const BodyTable& body = scene.bodies[i];
    if (is_loose[i] && is_free(body) && !body.motion &&
        std::ranges::any_of(body.shapes, is_flat_sided))
      return true;
  }
  return false;
}

void read_solver(const Field& field, Scene& scene) {
  Words keys = method_keys();
  keys.insert(keys.end(), {"max_overlap", "iterations", "min_iterations", "push_iterations",
                           "tolerance", "margin", "damping", "warm_start", "sleep",
                           "stabilisation_factor", "stabilisation_clamp"});
  const Table table(field, keys);
  SolverSettings& solver = scene.solver;
  solver = read_method(table, solver.method);
  solver.stabilisation = read_stabilisation(table);
  solver.chooses_sweeps = !table.find("iterations") && !table.find("tolerance") &&
                          solver.method == Method::accelerated && solver.is_for_kernels();
  // A setting that is chosen during the run has no default to write into the scene as run.
  const auto is_set = [&](std::string_view key) {
    return !solver.chooses_sweeps || table.find(key);
  };
  if (solver.chooses_sweeps || table.find("max_overlap")) {
    solver.max_overlap = table.get("max_overlap", {solver.max_overlap}).within({1e-6, 0.1, ""});
  }
  if (is_set("iterations"))
    solver.iterations = read_sweeps(table, "iterations", solver.iterations, 1);
  if (is_set("min_iterations"))
    solver.min_iterations =
        read_sweeps(table, "min_iterations", can_be_stacked(scene) ? 100 : 1, 1);
  const bool is_stabilised = solver.stabilisation.factor > 0;
  solver.push_iterations =
      is_set("push_iterations") || is_stabilised
          ? read_sweeps(table, "push_iterations", is_stabilised ? 0 : solver.push_iterations, 0)
          : -1;
  if (is_set("damping")) {
    const Field damping = table.get("damping", {solver.damping});
    solver.damping = damping.within({0.02, 1, ""});
    if (solver.damping != 1 && solver.method != Method::accelerated)
      damping.refuse("applies only to the method accelerated");
  } else {
    solver.damping = -1;
  }
  solver.warm_start = table.get("warm_start", {solver.warm_start}).boolean();
  if (const char* needs = needs_default_sweeps(scene)) require_default_sweeps(table, solver, needs);
  solver.sleep = read_sleep(table, scene);

  if (const auto tolerance = table.find("tolerance")) {
    scene.tolerance = tolerance->within({0, limits::component.high, " m/s"});
  }
  if (const auto margin = table.find("margin")) {
    scene.margin = margin->within({0, limits::radius.high, " m"});
  }
}

}  // namespace scree
