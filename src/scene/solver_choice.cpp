#include "src/scene/solver_choice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/scene/document/table.hpp"
#include "src/scene/scope.hpp"

namespace scree {
namespace {

// In the orders of the enumerations.
const Words method_names{"accelerated", "pgj", "pgs", "cpg", "minres", "newton", "amg", "auto"};
const Words model_names{"coulomb", "relaxed", "none",       "box",
                        "pyramid", "prism",   "polyhedral", "cylinder"};
const Words subsolver_names{"scalar", "block", "tangent", "enumeration", "lemke"};
const Words bounds_names{"continuous", "outer"};

template <class Enumeration>
Enumeration read_choice(const Table& table, std::string_view key, Enumeration fallback,
                        const Words& words) {
  const std::string word(words[static_cast<std::size_t>(fallback)]);
  return static_cast<Enumeration>(table.get(key, {word}).choice(words));
}

/// Refuses a key that is given where it does not apply.
bool applies(const Table& table, std::string_view key, bool does, std::string_view where) {
  if (const auto field = table.find(key); field && !does)
    field->refuse(fmt::format("applies only to {}", where));
  return does;
}

/// Reads `omega` and `lambda`. A method that does not use one still accepts its default value, so
/// that a scene as run can be run again with another method.
void read_relaxation(const Table& table, SolverSettings& solver) {
  if (solver.has_omega()) {
    const Field omega = table.get("omega", {solver.omega});
    solver.omega = omega.within({1e-6, 10, ""});
    if (solver.method == Method::pgs && solver.omega >= 2)
      omega.refuse("must be under 2, or pgs cannot converge");
  } else if (const auto omega = table.find("omega");
             omega && omega->number() != SolverSettings{}.omega) {
    omega->refuse("applies only to the methods accelerated, pgj and pgs");
  }
  if (solver.method == Method::pgj || solver.method == Method::pgs) {
    solver.lambda = table.get("lambda", {solver.lambda}).within({1e-6, 1, ""});
  } else if (const auto lambda = table.find("lambda"); lambda && lambda->number() != 1) {
    lambda->refuse("applies only to the methods pgj and pgs");
  }
}

void read_sweeping(const Table& table, SolverSettings& solver) {
  using enum FrictionModel;
  const bool is_pgs = solver.method == Method::pgs;
  if (applies(table, "symmetric", is_pgs, "the method pgs"))
    solver.symmetric = table.get("symmetric", {false}).boolean();
  if (!applies(table, "subsolver", is_pgs, "the method pgs")) return;
  solver.subsolver = read_choice(table, "subsolver", solver.subsolver, subsolver_names);
  const FrictionModel model = solver.friction_model;
  const auto refuse = [&](const char* takers) {
    table.find("subsolver")
        ->refuse(fmt::format("= \"{}\" does not take the friction model {}; use {}",
                             subsolver_names[static_cast<std::size_t>(solver.subsolver)],
                             name_of(model), takers));
  };
  if (model == relaxed && solver.subsolver != Subsolver::block) refuse("block");
  const bool is_cornerless = model == coulomb || model == cylinder || model == none;
  if (is_cornerless && is_among(solver.subsolver, Subsolver::enumeration, Subsolver::lemke))
    refuse("scalar, block or tangent");
}

void read_cone(const Table& table, SolverSettings& solver) {
  using enum FrictionModel;
  const FrictionModel model = solver.friction_model;
  if (applies(table, "facets", model == prism || model == polyhedral,
              "the friction models prism and polyhedral")) {
    const Field facets = table.get("facets", {std::int64_t{solver.facets}});
    solver.facets = static_cast<int>(facets.whole(4, 64));
    if (solver.facets % 2 != 0)
      facets.refuse("must be even, so that friction is alike for both bodies");
  }
  const bool is_cone = model == coulomb || model == pyramid || model == polyhedral;
  if (table.find("bounds") &&
      applies(table, "bounds", is_cone, "the friction models coulomb, pyramid and polyhedral"))
    solver.bounds = read_choice(table, "bounds", solver.bounds, bounds_names);
}

}  // namespace

const Words& method_keys() {
  static const Words keys{"method",    "friction_model", "omega",  "lambda",
                          "subsolver", "symmetric",      "facets", "bounds"};
  return keys;
}

SolverSettings read_method(const Table& table, Method usual) {
  const Method method = read_choice(table, "method", usual, method_names);
  SolverSettings solver = usual_settings(
      method, read_choice(table, "friction_model", FrictionModel::coulomb, model_names));
  read_relaxation(table, solver);
  read_sweeping(table, solver);
  read_cone(table, solver);
  return solver;
}

std::string option_for(std::string_view key) {
  std::string option = fmt::format("--{}", key);
  std::ranges::replace(option, '_', '-');
  return option;
}

SolverSettings read_method(const std::vector<std::string>& texts, Method usual) {
  Value given{.place = "command line"};
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (texts[i].empty()) continue;
    const std::string_view key = method_keys()[i];
    given.set(key, key == "symmetric" ? Value{true} : Value{texts[i]}).locate(option_for(key));
  }
  SceneRegistry names;
  Scope scope;
  scope.all = &names;
  scope.keeps_defaults = true;
  return read_method(Table(Field(given, "", scope), method_keys()), usual);
}

std::string_view name_of(Method method) { return method_names[static_cast<std::size_t>(method)]; }
std::string_view name_of(FrictionModel model) {
  return model_names[static_cast<std::size_t>(model)];
}

std::string host_only_setting(const SolverSettings& settings) {
  if (!settings.is_jacobi()) return fmt::format("solver.method = \"{}\"", name_of(settings.method));
  if (settings.bounds == BoundUpdate::outer) return "solver.bounds = \"outer\"";
  return fmt::format("solver.friction_model = \"{}\"", name_of(settings.friction_model));
}

}  // namespace scree
