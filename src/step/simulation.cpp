#include "src/step/simulation.hpp"

#include <algorithm>

#include "kernels/failure.hpp"
#include "src/step/readings.hpp"

namespace scree {

Simulation::Simulation(const RankContext& context, const Model& model, InitialState initial_state)
    : context_(context),
      model_(model),
      cuts_(std::move(initial_state.cuts)),
      balancer_(context, model.scene.max_imbalance),
      clock_(model, initial_state.resume_state ? initial_state.resume_state->clock : ClockState{}),
      control_(model, clock_,
               initial_state.resume_state ? initial_state.resume_state->control : ControlState{}),
      bodies_(context, model, clock_, initial_state),
      joints_(model, clock_, bodies_.named(), initial_state.solver_state.joints),
      inlets_and_sinks_(context, model, initial_state.solver_state),
      meters_(context, model),
      interactions_(context.device, model, initial_state.solver_state.bonds),
      cell_(model, clock_, interactions_,
            initial_state.resume_state ? initial_state.resume_state->report.cell
                                       : std::vector<CellReport>{}),
      inherited_bonds_(initial_state.solver_state.bonds),
      external_loads_(context, model, interactions_, bodies_),
      neighbours_(context, model,
                  initial_state.resume_state ? initial_state.resume_state->list : ListState{}),
      finder_(context, neighbours_, initial_state.solver_state.named_impulses),
      impulse_kick_(clock_.last_kick()),
      sleep_(
          context, model, interactions_, bodies_, inlets_and_sinks_, neighbours_, finder_,
          initial_state.resume_state ? std::move(initial_state.resume_state->sleep) : SleepState{}),
      solver_(context, model, bodies_.named(), joints_, neighbours_, finder_),
      jam_detector_(model, clock_, bodies_.named(), joints_,
                    initial_state.resume_state ? initial_state.resume_state->jam : JamState{}),
      wall_maps_(context, model, bodies_.named(),
                 initial_state.resume_state ? initial_state.resume_state->wall_maps
                                            : std::vector<WallMapState>{}) {
  interactions_.set_step(clock_.step(), clock_.kick());
  if (initial_state.resume_state) {
    report_ = initial_state.resume_state->report;
    tally_ = initial_state.resume_state->tally;
    bodies_.named().restore(initial_state.resume_state->named);
  } else {
    report_.joints = joints_.report_at_start();
    neighbours_.drift_with(interactions_.on_host(), diagnose(), 0);
  }
  fit_report();
  parts_.loads.resize(model.scene.bodies.size());
  parts_.joints.resize(model.scene.joints.size());
  planned_from_ = report_;
  if (!initial_state.resume_state || initial_state.resume_state->clock.step == 0) {
    plan(false);
  } else {
    if (sleep_.is_any()) sleep_.regroup(impulse_kick_, true);
    apply_forces();
    restore_contacts();
    is_list_unchecked_ = true;
  }
  rebalance();
  note_contacts();
  // Restore the probes: they include the last step's impacts, which a checkpoint does not hold.
  if (initial_state.resume_state &&
      initial_state.resume_state->probes.size() == report_.probes.size())
    report_.probes = initial_state.resume_state->probes;
  if (report_.step > 0) return;
  report_.contacts = finder_.totals().count;
  count_bonds();
}

void Simulation::fit_report() {
  const Scene& scene = model_.scene;
  report_.sinks.resize(scene.sinks.size());
  report_.meters.resize(scene.meters.size());
  report_.probes.resize(scene.probes.size());
  report_.bonds.resize(scene.bonds.size());
  if (cell_.is_on()) report_.cell = {cell_.report()};
  for (SinkReport& sink : report_.sinks) sink.by_table.resize(scene.grains.size());
  for (Means& probe : report_.probes) probe.by_table.resize(scene.grains.size());
  report_.wear_volumes = wall_maps_.wear_volumes();
}

void Simulation::step(const std::function<void()>& when_moved) {
  if (pending_error_) std::rethrow_exception(pending_error_);
  all_contacts_.reset();
  if (is_list_unchecked_) find_contacts(false);
  const auto phase = context_.clock.enter(Phase::solve);
  report_.iterations = 0;
  report_.length = clock_.whole_step();
  parts_.clear();
  solver_.impacts().clear_list();
  for (bool is_whole = false; !is_whole;) {
    Solution solution = solve_velocities();
    sleep_.add_impulses(clock_.kick(), solution.increments.on_named);
    if (wall_maps_.is_on()) map_walls(solution);
    const double length = clock_.whole_step();
    const double step = clock_.step();
    is_whole = clock_.share_of_rest() == 1;
    move(solution);
    if (is_whole) end_whole_step(length);
    const DriftSums drift = diagnose();
    neighbours_.drift_with(interactions_.on_host(), sleep_.is_any() ? DriftSums{} : drift, step);
    if (step < length) take_means();
    if (is_whole) planned_from_ = report_;
    if (is_whole && when_moved) when_moved();

    control_.choose(finder_.totals(), solution, bodies_.named(), planned_from_);
    plan(true);
    if (sleep_.review(tally_.solves, clock_.time(), impulse_kick_)) regroup();
    rebalance();
  }
  note_contacts();
}

void Simulation::move(const Solution& solution) {
  bodies_.update_velocities(interactions_, solver_.impacts().restitution(), solution.increments);
  meters_.note_starts(bodies_.grains());
  const Corrections corrections = solver_.correct_positions();
  const CellStrain strain = cell_.advance(solution.cell, corrections.of_cell);
  bodies_.integrate(interactions_, solver_.impacts().restitution(), corrections, strain,
                    finder_.clearances().write());
  if (cell_.is_on()) report_.cell = {cell_.report()};
  count_bonds();
  meters_.count(interactions_, bodies_.grains(), report_);
  advance_joints();
  solver_.impacts().keep();
  inlets_and_sinks_.drain(interactions_, bodies_.grains(), report_);
  report_.length = min(report_.length, clock_.step());
  report_.weight = clock_.step() / model_.longest_step;
  ++tally_.solves;
  clock_.advance();
}

void Simulation::end_whole_step(double length) {
  ++report_.step;
  is_step_promised_ = false;
  report_.time_before = std::exchange(report_.time, clock_.time());
  // Results divide impulses by the last kick, but an impact must be averaged over the whole step.
  solver_.impacts().scale_list(clock_.last_kick() / length);
  inlets_and_sinks_.pour(interactions_, cuts_, length, bodies_, report_);
  report_.wear_volumes = wall_maps_.wear_volumes();
}

void Simulation::take_means() {
  parts_.add(report_);
  for (Index i = 0; i < report_.named.size(); ++i) report_.named[i] = parts_.body(report_, i);
  for (Index i = 0; i < report_.joints.size(); ++i) report_.joints[i] = parts_.joint(report_, i);
  report_.weight = parts_.weight;
}

void Simulation::plan(bool has_moved) {
  apply_forces();
  if (control_.shorten_to(min(external_loads_.step_limit(), cell_.step_limit()))) apply_forces();
  if (cell_.is_on())
    plan_or_defer_error([&](Readings /*now*/, Readings /*next*/) { cell_.require_small_strain(); });
  find_contacts(has_moved);
  // Stop if the travel no longer falls: a prescribed jump is as long in a shorter step.
  for (double travel = infinity; finder_.totals().max_travel < 0.95 * travel;) {
    travel = finder_.totals().max_travel;
    if (!control_.shorten_for(finder_.totals())) return;
    apply_forces();
    find_contacts(true);  // a grain that is listed by its path has a new path
  }
}

void Simulation::find_contacts(bool has_moved) {
  using enum NeighbourList::Change;
  is_list_unchecked_ = false;
  const auto phase = context_.clock.enter(Phase::detect);
  const Rules& rules = interactions_.on_device();
  const NeighbourList::Change change =
      neighbours_.follow(rules, has_moved, cuts_, bodies_.grains());
  if (change == rebuild) {
    ++tally_.list_rebuilds;
    cache_impulses();
    finder_.forget_list();
  } else {
    tally_.list_appends += change == append ? 1 : 0;
    finder_.remember(change == append ? LeavingPairs::of_vacant_rows : LeavingPairs::none,
                     bodies_.grains());
  }
  neighbours_.apply(change, rules, cuts_, bodies_.grains());
  update_contacts(change == rebuild);
  if (sleep_.wake_in_reach(impulse_kick_)) regroup();
}

void Simulation::update_contacts(bool is_list_new) {
  all_contacts_.reset();
  if (bodies_.named().share(interactions_.on_host(), neighbours_.territories(clock_.step())))
    joints_.follow_bodies();
  if (is_list_new && sleep_.is_any()) finder_.set_frozen_aside(bodies_.grains());
  finder_.update(interactions_, bodies_.named(), bodies_.grains());
}

void Simulation::regroup() {
  const auto phase = context_.clock.enter(Phase::detect);
  ++tally_.list_rebuilds;
  cache_impulses();
  finder_.forget_list();
  sleep_.regroup(impulse_kick_);
  are_sleepers_mapped_ = false;
  if (sleep_.is_any()) neighbours_.stop_drift();
  neighbours_.rebuild(interactions_.on_device(), cuts_, bodies_.grains());
  freeze_and_thaw(context_.device, neighbours_.rows(), neighbours_.pairs(), impulse_kick_,
                  bodies_.grains());
  update_contacts(true);
}

void Simulation::scale_impulses() {
  const double before = std::exchange(impulse_kick_, clock_.kick());
  finder_.scale_impulses(model_.solver.warm_start ? static_cast<float>(impulse_kick_ / before) : 0);
}

void Simulation::restore_contacts() {
  const auto phase = context_.clock.enter(Phase::detect);
  cache_impulses();
  finder_.forget_list();
  neighbours_.restore(interactions_.on_device(), cuts_, bodies_.grains());
  update_contacts(true);
}

void Simulation::cache_impulses() {
  solver_.release();
  finder_.remember(LeavingPairs::all, bodies_.grains());
}

void Simulation::rebalance() {
  const bool is_due = balancer_.is_due(finder_.totals());
  if (is_due) {
    cuts_ = context_.exchanging([&] { return balancer_.cut(finder_.view(), bodies_.grains()); });
    restore_contacts();
  }
  balancer_.note(finder_.totals(), is_due);
}

void Simulation::note_overlap(double overlap) {
  if (control_.note_overlap(overlap)) tally_.worst_overlap = max(tally_.worst_overlap, overlap);
}

void Simulation::note_contacts() {
  report_.max_overlap = max(finder_.totals().max_overlap, sleep_.max_overlap());
  if (model_.scene.formulas_read_probes) measure_probes();
}

void Simulation::count_sweeps(const Solution& solution) {
  report_.iterations += solution.sweeps;
  tally_.contact_iterations += finder_.totals().count * solution.sweeps;
}

Solution Simulation::solve_velocities() {
  const Rules& rules = interactions_.on_device();
  if (!rules.has_elasticity) note_overlap(finder_.totals().max_overlap);
  finder_.begin_solve(bodies_.grains());
  scale_impulses();
  const auto solve_context = [&] {
    return SolveContext{control_.state(),
                        finder_.totals().count,
                        report_.kinetic_energy,
                        clock_.last_step(),
                        jam_detector_.may_want_load(tally_.solves),
                        sleep_.is_any(),
                        external_loads_.accelerations(neighbours_),
                        cell_.drive()};
  };
  if (rules.has_rigidity && !pending_error_)
    jam_detector_.try_loads(solver_, rules, solve_context());
  Solution solution;
  int retries_left = 6;
  int overloads = 0;
  do {
    if (pending_error_) std::rethrow_exception(pending_error_);
    solution = solver_.solve_velocities(rules, solve_context());
    count_sweeps(solution);
    tally_.divergence_retries += solution.divergences;
    // A retry is warm started from this attempt, unless springs need the last step's impulses.
    if (!rules.has_springs()) solver_.keep_impulses();
  } while (try_again(solution, retries_left) || wake_for_loads(overloads));
  if (rules.has_springs()) solver_.keep_impulses();
  if (rules.has_elasticity) note_overlap(solution.springs.excess_overlap);
  report_.contacts = finder_.totals().count + sleep_.state().contacts;
  report_.residual = solution.residual;
  tally_.unconverged_steps += solution.ending == Solution::Ending::converged ? 0 : 1;
  tally_.doubtful_bond_steps += solution.bonds.is_doubtful() ? 1 : 0;
  jam_detector_.note_solve(solver_, rules, solution, tally_.solves);
  control_.note_solve(solution, jam_detector_.is_suspected());
  problem_.reset();
  if (model_.scene.problem_steps.contains(report_.step + 1)) problem_ = solver_.jacobian_rows();
  return solution;
}

bool Simulation::try_again(const Solution& solution, int& retries_left) {
  if (retries_left > 0 && !is_step_promised_ && control_.shorten_for(solution)) {
    --retries_left;
    apply_forces();
    find_contacts(true);
    scale_impulses();
    return true;
  }
  if (solution.ending == Solution::Ending::left_envelope) {
    ++tally_.envelope_retries;
    bodies_.widen_envelopes(interactions_, neighbours_.rows().spheres.read(),
                            solver_.impacts().restitution(), solution.increments);
  } else if (retries_left-- == 0 || !joints_.brace_anew(solver_.reactions())) {
    return false;
  }
  diagnose();
  find_contacts(false);
  return true;
}

bool Simulation::wake_for_loads(int& failures) {
  if (!sleep_.is_any() || !sleep_.check_loads(failures, impulse_kick_)) return false;
  ++failures;
  regroup();
  return true;
}

void Simulation::advance_joints() {
  report_.joints = joints_.advance(solver_.reactions());
  for (const JointReport& joint : report_.joints)
    tally_.max_joint_error = max(tally_.max_joint_error, joint.error);
}

void Simulation::count_bonds() {
  const auto tables = static_cast<Index>(report_.bonds.size());
  if (tables == 0) return;
  std::vector<std::uint64_t> counts = finder_.count_own_bonds(tables);
  std::ranges::copy(solver_.take_broken_bonds(), std::back_inserter(counts));
  context_.exchanging([&] { context_.ranks.sum(counts); });
  for (Index i = 0; i < tables; ++i)
    report_.bonds[i] = {counts[i], report_.bonds[i].broken + counts[tables + i]};
}

DriftSums Simulation::diagnose() {
  return bodies_.diagnose(interactions_, neighbours_.state().drift, sleep_.dormant().count(),
                          report_);
}

void Simulation::plan_or_defer_error(const std::function<void(Readings, Readings)>& plan) {
  const std::vector<double> now = readings_of(planned_from_);
  std::vector<double> next = now;
  next[0] = clock_.end();
  try {
    plan(now, next);
  } catch (const RunError&) {
    pending_error_ = std::current_exception();
    for (NamedBody& body : bodies_.named().all()) body.plan_to_rest();
  }
}

void Simulation::apply_forces() {
  interactions_.set_step(clock_.step(), clock_.kick());
  plan_or_defer_error([&](Readings now, Readings next) {
    interactions_.update(now);
    inlets_and_sinks_.plan(now, next);
    cell_.plan(now, planned_from_.kinetic_energy);
    external_loads_.update(now);
    bodies_.named().mechanisms().together([&] {
      bodies_.apply_forces(interactions_, now, next, external_loads_.forces_on_named(), report_);
      joints_.plan(interactions_, now, next);
    });
  });
}

void Simulation::plan_anew() {
  pending_error_ = nullptr;
  // A new force changes the path of a grain that is listed by its path.
  const bool are_paths_new = std::exchange(has_new_grain_forces_, false);
  if (model_.scene.step > 0) return plan(are_paths_new);
  // Keep the step's length: the script has set its controls for that length.
  apply_forces();
  find_contacts(are_paths_new);
}

void Simulation::set_grain_forces(const std::vector<GrainForce>& forces) {
  external_loads_.set_grain_forces(forces);
  has_new_grain_forces_ = true;
  if (!forces.empty()) sleep_.forbid();
}

void Simulation::command_motors() {
  plan_or_defer_error([&](Readings now, Readings next) {
    bodies_.named().mechanisms().together([&] { joints_.command_motors(now, next); });
  });
}

}  // namespace scree
