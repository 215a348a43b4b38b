// The queries of a Simulation between its steps: whether it can go on, and what to checkpoint.
#include <algorithm>

#include <fmt/format.h>
#include "src/step/readings.hpp"

#include "src/step/simulation.hpp"
#include "src/step/touching.hpp"

namespace scree {

std::optional<std::string> Simulation::jam() {
  if (jam_detector_.is_found()) {
    const LoadedPair worst = most_loaded(own_loaded_pairs(), context_.ranks);
    if (jam_detector_.confirm(length(worst.force))) return jam_detector_.message(worst.pair);
  }
  for (std::size_t i = 0; i < report_.named.size(); ++i) {
    if (is_finite(report_.named[i].force) && is_finite(report_.named[i].torque)) continue;
    const BodyTable& body = model_.scene.bodies[i];
    return fmt::format(
        "{}: at t = {:g} s the force on body.{} is too large to be summed. Either bodies have "
        "jammed, or a load is out of all proportion to the scene's masses and speeds",
        body.place, clock_.time(), body.name);
  }
  // By then, the overlaps with which a run may begin have been corrected.
  constexpr std::uint64_t settling_solves = 50;
  constexpr double crushed = 0.8;  // of the smaller radius
  if (!interactions_.on_host().has_elasticity || !jam_detector_.is_driven() ||
      tally_.solves < settling_solves || report_.max_overlap <= crushed * model_.min_radius)
    return std::nullopt;
  const TouchingPair worst = deepest(own_touching_pairs(), context_.ranks);
  if (-worst.gap <= crushed * worst.smaller_radius) return std::nullopt;
  return jam_detector_.message(worst);
}

bool Simulation::is_finished() const {
  return model_.scene.has_ended(report_.step, report_.time) ||
         (report_.step > 0 && model_.scene.until.constant() != 0 &&
          model_.scene.until(readings_of(report_)) != 0);
}

SolverState Simulation::solver_state() const {
  SolverState solver_state{.named_impulses = finder_.named_memory().between_named(context_.ranks),
                           .next_id = inlets_and_sinks_.next_id(),
                           .joints = joints_.states()};
  for (const Inlet& inlet : inlets_and_sinks_.inlets())
    solver_state.inlets.push_back(inlet.state());
  for (const BondTable& table : model_.scene.bonds) {
    if (tally_.solves > 0 || std::ranges::count(inherited_bonds_.tables, table.name) > 0)
      solver_state.bonds.tables.push_back(table.name);
  }
  solver_state.bonds.margin = interactions_.on_host().margin;
  return solver_state;
}

ResumeState Simulation::resume_state() const {
  ResumeState resume_state{.report = planned_from_,
                           .tally = tally_,
                           .list = neighbours_.state(),
                           .clock = clock_.state(),
                           .control = control_.state(),
                           .jam = jam_detector_.state(),
                           .sleep = sleep_.state(),
                           .wall_maps = wall_maps_.state()};
  if (model_.scene.formulas_read_probes) resume_state.probes = report_.probes;
  resume_state.named = bodies_.named().states();
  return resume_state;
}

}  // namespace scree
