#include "src/step/simulation.hpp"

#include <fmt/core.h>

#include "kernels/failure.hpp"
#include "kernels/integrate/diagnostics.hpp"
#include "kernels/integrate/motion.hpp"
#include "kernels/solve/straying.hpp"
#include "src/setup/start.hpp"
#include "src/step/readings.hpp"
#include "src/step/touching.hpp"

namespace scree {

Simulation::Simulation(const RankContext& context, const Model& model, Origin origin)
    : context_(context),
      model_(model),
      cuts_(std::move(origin.cuts)),
      balancer_(context, model.scene.max_imbalance),
      store_(context.device, std::exchange(origin.grains, {})),
      named_(context, model, starting_readings(model.scene)),
      joints_(model, named_, origin.solver_state.joints),
      flow_(context, model, origin.solver_state),
      interactions_(context.device, model),
      neighbours_(context, model, origin.resume_state ? origin.resume_state->list : ListState{}),
      finder_(context, neighbours_, origin.solver_state.named_impulses),
      solver_(context, model, named_, joints_, neighbours_, finder_) {
  if (origin.resume_state) {
    report_ = origin.resume_state->report;
    tally_ = origin.resume_state->tally;
    for (std::size_t i = 0; i < named_.all().size(); ++i) {
      named_.all()[i].restore(origin.resume_state->named[i]);
    }
  } else {
    report_.joints = joints_.report_at_start();
    neighbours_.drift_with(interactions_.on_host(), diagnose(), 0);
  }
  report_.sinks.resize(model.scene.sinks.size());
  report_.probes.resize(model.scene.probes.size());
  planned_from_ = report_;
  apply_forces();
  if (neighbours_.state().frame_limits.empty()) {
    find_contacts(false);
  } else {
    restore_contacts();
    is_list_unchecked_ = true;
  }
  rebalance();
  note_contacts();
  if (report_.step == 0) report_.contacts = finder_.totals().count;
}

void Simulation::step() {
  if (obstacle_) std::rethrow_exception(obstacle_);
  if (is_list_unchecked_) find_contacts(false);
  const auto phase = context_.clock.enter(Phase::solve);

  const Solution velocities = solve_velocities();
  const Solution restitution = solver_.solve_restitution();
  count_sweeps(restitution);
  integrate(velocities, restitution, solver_.correct_positions());

  ++report_.step;
  report_.time = static_cast<double>(report_.step) * model_.scene.step;
  flow_.drain(interactions_, store_, report_);
  flow_.pour(interactions_, named_, cuts_, store_, report_);
  neighbours_.drift_with(interactions_.on_host(), diagnose(), model_.scene.step);

  planned_from_ = report_;
  apply_forces();
  find_contacts(true);
  rebalance();
  note_contacts();
}

void Simulation::find_contacts(bool has_moved) {
  using enum NeighbourList::Change;
  is_list_unchecked_ = false;
  context_.device.synchronize();
  const auto phase = context_.clock.enter(Phase::detect);
  const Rules& rules = interactions_.on_device();
  named_.share(interactions_.on_host());
  const NeighbourList::Change change = neighbours_.follow(rules, has_moved, store_);
  if (change == rebuild) {
    ++tally_.list_rebuilds;
    remember_impulses();
    finder_.forget_list();
  } else {
    tally_.list_appends += change == append ? 1 : 0;
    finder_.remember(change == append ? LeavingPairs::of_vacant_rows : LeavingPairs::none, store_);
  }
  neighbours_.apply(change, rules, cuts_, store_);
  finder_.update(interactions_, named_, store_);
}

void Simulation::restore_contacts() {
  const auto phase = context_.clock.enter(Phase::detect);
  named_.share(interactions_.on_host());
  remember_impulses();
  finder_.forget_list();
  neighbours_.restore(interactions_.on_device(), cuts_, store_);
  finder_.update(interactions_, named_, store_);
}

void Simulation::remember_impulses() {
  solver_.release();
  finder_.remember(LeavingPairs::all, store_);
}

void Simulation::rebalance() {
  const bool is_due = balancer_.is_due(finder_.totals());
  if (is_due) {
    cuts_ = context_.exchanging([&] { return balancer_.cut(finder_.view(), store_); });
    restore_contacts();
  }
  balancer_.note(finder_.totals(), is_due);
}

void Simulation::note_contacts() {
  report_.max_overlap = finder_.totals().max_overlap;
  if (model_.scene.formulas_read_probes) measure_probes();
}

void Simulation::count_sweeps(const Solution& solution) {
  report_.iterations += solution.sweeps;
  tally_.contact_iterations += finder_.totals().count * solution.sweeps;
}

Solution Simulation::solve_velocities() {
  const Rules& rules = interactions_.on_device();
  report_.iterations = 0;
  finder_.begin_solve(store_);
  if (!model_.solver.warm_start) finder_.zero_impulses();
  Solution solution;
  // Another attempt, with more contacts or steadier bodies, goes on from where the last got to.
  for (int bracings_left = 4;; find_contacts(false)) {
    solution = solver_.solve_velocities(rules);
    count_sweeps(solution);
    tally_.divergence_retries += solution.divergences;
    if (solution.ending == Solution::Ending::left_envelope) {
      ++tally_.envelope_retries;
      widen_envelopes(solution);
    } else if (bracings_left-- == 0 || !joints_.brace_anew(solver_.reactions())) {
      break;
    }
    diagnose();
  }
  report_.contacts = finder_.totals().count;
  report_.residual = solution.residual;
  if (solution.ending != Solution::Ending::converged) ++tally_.unconverged_steps;
  problem_.reset();
  if (model_.scene.problem_steps.contains(report_.step + 1)) problem_ = solver_.jacobian_rows();
  for_each(
      context_.device, store_.size(),
      UpdateVelocities{rules, store_.rows.read(), solver_.rows().read(), store_.grains.write()});
  return solution;
}

void Simulation::widen_envelopes(const Solution& solution) {
  for_each(context_.device, store_.size(),
           WidenEnvelopes{{interactions_.on_device(), neighbours_.rows().spheres.read(),
                           solver_.rows().read()},
                          store_.rows.read(),
                          store_.grains.write()});
  for (std::size_t i = 0; i < solution.on_named.size(); ++i) {
    named_.all()[i].widen_envelope(interactions_.on_host(), solution.on_named[i].total);
  }
}

void Simulation::integrate(const Solution& velocities, const Solution& restitution,
                           const Corrections& corrections) {
  std::vector<StepImpulses> on_named(named_.all().size());
  for (std::size_t i = 0; i < on_named.size(); ++i) {
    const Screw& closing = corrections.by_joints_alone[i];
    on_named[i] = {velocities.on_named[i], restitution.on_named[i], closing,
                   corrections.total[i] + closing * -1};
  }
  named_.advance(interactions_, std::move(on_named));
  report_.joints = joints_.advance(solver_.reactions());
  for (const JointReport& joint : report_.joints)
    tally_.max_joint_error = max(tally_.max_joint_error, joint.error);

  wall_paths_.assign(context_.device, named_.thin_wall_paths());
  for_each(context_.device, store_.size(),
           MoveGrains{.rules = interactions_.on_device(),
                      .rows = store_.rows.read(),
                      .corrections = solver_.rows().read(),
                      .restitutions = solver_.restitution_rows(),
                      .walls = {wall_paths_.read(), named_.on_device().geometry},
                      .named_travel = named_.travel(),
                      .clearances = finder_.clearances().write(),
                      .grains = store_.grains.write()});
}

DriftSums Simulation::diagnose() {
  const Diagnostics here = reduce(
      context_.device, store_.size(),
      DiagnoseGrains{interactions_.on_device(), neighbours_.state().drift, store_.grains.read()});
  const Diagnostics grains = context_.exchanging([&] { return context_.ranks.reduce(here); });
  report_.bodies = grains.count + named_.all().size();
  report_.kinetic_energy = grains.kinetic_energy.value() * model_.mass_unit;
  report_.named.clear();
  for (const NamedBody& body : named_.all()) {
    report_.kinetic_energy += body.kinetic_energy();
    report_.named.push_back(body.report());
  }
  // The report is whole by now, and can be read after a failure.
  auto group = static_cast<Index>(model_.scene.grains.size());
  for (const NamedBody& body : named_.all()) {
    if (!body.is_sound(interactions_.on_host())) fail_for(body.report().id, group);
    ++group;
  }
  if (grains.unsound != Diagnostics::nobody) fail_for(grains.unsound, grains.unsound_group);
  return grains.drift;
}

void Simulation::fail_for(BodyId id, Index group) const {
  const bool is_grain = group < model_.scene.grains.size();
  throw RunError(fmt::format(
      "step {} (t = {:g} s): the motion of body {} ({}.{}) is not a number, or impossibly fast",
      report_.step, report_.time, id, is_grain ? "grains" : "body",
      model_.scene.group_name(group)));
}

void Simulation::try_to(const std::function<void(Readings, Readings)>& plan) {
  const std::vector<double> now = readings_of(planned_from_);
  std::vector<double> next = now;
  next[0] = static_cast<double>(report_.step + 1) * model_.scene.step;
  try {
    plan(now, next);
  } catch (const RunError&) {
    obstacle_ = std::current_exception();
    for (NamedBody& body : named_.all()) body.plan_to_rest();
  }
}

/// Those on the grains are applied as the neighbour list follows them.
void Simulation::apply_forces() {
  try_to([&](Readings now, Readings next) {
    interactions_.update(now);
    flow_.plan(now);
    auto group = static_cast<Index>(model_.scene.grains.size());
    for (NamedBody& body : named_.all()) {
      body.plan(now, next, interactions_.is_active(group));
      if (!body.is_sound(interactions_.on_host())) fail_for(body.report().id, group);
      ++group;
    }
    joints_.plan(interactions_, now, next);
  });
}

void Simulation::plan_anew() {
  obstacle_ = nullptr;
  apply_forces();
  find_contacts(false);
}

void Simulation::command_motors() {
  try_to([&](Readings now, Readings next) { joints_.command_motors(now, next); });
}

bool Simulation::is_finished() const {
  return report_.step >= model_.scene.step_count ||
         (report_.step > 0 && model_.scene.until(readings_of(report_)) != 0);
}

std::vector<TouchingPair> Simulation::own_touching_pairs() const {
  return touching_pairs(context_.device, model_, named_, neighbours_.rows(), finder_.view());
}

std::vector<ForceLink> Simulation::own_force_links() const {
  return force_links(context_.device, model_, named_, neighbours_.rows(), finder_.view());
}

std::vector<LoadedPair> Simulation::own_loaded_pairs() const {
  return loaded_pairs(context_.device, model_, named_, neighbours_.rows(), finder_.view());
}

std::vector<float> Simulation::own_normal_forces() const {
  return normal_forces(context_, model_, store_.size(), finder_);
}

Averages Simulation::measure() const {
  return {context_, model_, interactions_.on_device(), store_, finder_};
}

void Simulation::measure_probes() {
  if (report_.probes.empty()) return;
  const Averages averages = measure();
  for (std::size_t i = 0; i < report_.probes.size(); ++i) {
    report_.probes[i] = averages.in(model_.scene.probes[i].region);
  }
}

SolverState Simulation::solver_state() const {
  SolverState solver_state{.named_impulses = finder_.named_memory().between_named(context_.ranks),
                           .next_id = flow_.next_id(),
                           .joints = joints_.states()};
  for (const Inlet& inlet : flow_.inlets()) solver_state.inlets.push_back(inlet.state());
  return solver_state;
}

ResumeState Simulation::resume_state() const {
  ResumeState resume_state{.report = planned_from_, .tally = tally_, .list = neighbours_.state()};
  for (const NamedBody& body : named_.all()) resume_state.named.push_back(body.state());
  return resume_state;
}

}  // namespace scree
