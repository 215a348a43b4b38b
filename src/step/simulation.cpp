#include "src/step/simulation.hpp"

#include <fmt/core.h>

#include "comm/migration.hpp"
#include "kernels/failure.hpp"
#include "kernels/integrate/survey.hpp"
#include "kernels/solve/outrun.hpp"
#include "src/results/readings.hpp"
#include "src/setup/start.hpp"
#include "src/step/touching.hpp"

namespace scree {

Simulation::Simulation(const Workplace& workplace, const Model& model, Origin origin)
    : workplace_(workplace),
      model_(model),
      cuts_(std::move(origin.cuts)),
      balancer_(workplace, model.scene.max_imbalance),
      detector_(workplace, model),
      halo_(workplace.device, workplace.ranks),
      store_(workplace.device, std::exchange(origin.grains, {})),
      named_(workplace, model, starting_readings(model.scene)),
      joints_(model, named_, origin.legacy.joints),
      joint_solver_(workplace, model, named_, joints_),
      memory_(origin.legacy.named_impulses),
      flow_(workplace, model, origin.legacy),
      interactions_(workplace.device, model) {
  if (origin.moment) {
    report_ = origin.moment->report;
    tally_ = origin.moment->tally;
    for (std::size_t i = 0; i < named_.all().size(); ++i) {
      named_.all()[i].restore(origin.moment->named[i]);
    }
  } else {
    report_.joints = joints_.report_at_start();
    survey();
  }
  report_.sinks.resize(model.scene.sinks.size());
  report_.probes.resize(model.scene.probes.size());
  migrate_grains();
  prepare_next_step();
  if (report_.step == 0) report_.contacts = detection_.total;
}

void Simulation::step() {
  if (obstacle_) std::rethrow_exception(obstacle_);
  const auto phase = workplace_.clock.enter(Phase::solve);

  Solved solved = solve_velocities();
  problem_.reset();
  if (keeps_problem()) problem_ = solved.solver->ties(solved.impulses);
  integrate(solved);
  solved.solver.reset();
  memory_.remember(workplace_.device, detection_.contacts, solved.impulses, store_);
  solved = {};
  keep_grains_in_order();
  detection_.contacts = {};

  ++report_.step;
  report_.time = static_cast<double>(report_.step) * model_.scene.step;
  flow_.drain(interactions_, store_, report_);
  flow_.pour(interactions_, named_, cuts_, store_, report_);
  survey();

  migrate_grains();
  prepare_next_step();
}

void Simulation::migrate_grains() {
  workplace_.exchanging([&] { migrate(workplace_.device, workplace_.ranks, cuts_, store_); });
}

void Simulation::prepare_next_step() {
  planned_from_ = report_;
  plan_motions();
  detect();
  rebalance();
  report_.max_overlap = detection_.max_overlap;
  if (model_.scene.formulas_read_probes) measure_probes();
}

void Simulation::rebalance() {
  const bool is_due = balancer_.is_due(detection_);
  if (is_due) {
    cuts_ = workplace_.exchanging([&] { return balancer_.cut(detection_.contacts); });
    detection_.contacts = {};
    migrate_grains();
    detect();
  }
  balancer_.note(detection_, is_due);
}

Simulation::Solved Simulation::solve_velocities() {
  Device& device = workplace_.device;
  report_.iterations = 0;
  if (!model_.solver.warm_start) memory_.forget(store_);
  int bracings_left = 4;
  while (true) {
    Solved solved{.impulses = memory_.recall(device, detection_.contacts, store_)};
    memory_.forget(store_);
    joint_solver_.begin_solve(detection_.duties);
    solved.solver =
        std::make_unique<ContactSolver>(workplace_, model_, interactions_.on_device(), named_,
                                        joint_solver_, detection_, halo_, keeps_problem());
    const Solution solution = solved.solver->solve(solved.impulses);
    solved.on_named = solved.solver->impulses_on_named();
    solved.reactions = joint_solver_.end_solve(solved.on_named);
    report_.contacts = detection_.total;
    report_.iterations += solution.sweeps;
    report_.residual = solution.residual;
    tally_.contact_iterations += detection_.total * solution.sweeps;
    tally_.divergence_retries += solution.divergences;

    // Another attempt, with more contacts or steadier bodies, goes on from where this one got to.
    if (solution.ending == Solution::Ending::outrun) {
      ++tally_.envelope_retries;
      widen_envelopes(solved);
    } else if (bracings_left-- == 0 || !joints_.brace_anew(solved.reactions)) {
      if (solution.ending != Solution::Ending::converged) ++tally_.unconverged_steps;
      return solved;
    }
    solved.solver.reset();
    memory_.remember(device, detection_.contacts, solved.impulses, store_);
    solved = {};
    detection_.contacts = {};
    survey();
    detect();
  }
}

void Simulation::widen_envelopes(const Solved& solved) {
  const Contacts& contacts = detection_.contacts;
  const Span<const Row> rows = solved.solver->rows().read();
  for_each(workplace_.device, contacts.sphere_count(),
           WidenEnvelopes{{interactions_.on_device(), contacts.spheres.read(), rows},
                          contacts.members.read(),
                          store_.grains.write()});
  for (std::size_t i = 0; i < solved.on_named.size(); ++i) {
    named_.all()[i].widen_envelope(interactions_.on_host(), solved.on_named[i].total);
  }
}

void Simulation::integrate(Solved& solved) {
  Device& device = workplace_.device;
  ContactSolver& solver = *solved.solver;
  const Rules rules = interactions_.on_device();
  const Span<const Member> members = detection_.contacts.members.read();
  for_each(device, members.size,
           UpdateVelocities{rules, members, solver.rows().read(), store_.grains.write()});
  const Rebound rebound = solver.rebound(solved.impulses, solved.reactions);
  report_.iterations += rebound.sweeps;
  tally_.contact_iterations += detection_.total * rebound.sweeps;
  const Pushes pushes = solver.push_apart();

  std::vector<StepImpulses> on_named(named_.all().size());
  for (std::size_t i = 0; i < on_named.size(); ++i) {
    const Screw& closing = pushes.by_joints_alone[i];
    on_named[i] = {solved.on_named[i], rebound.on_named[i], closing,
                   pushes.total[i] + closing * -1};
  }
  named_.advance(interactions_, std::move(on_named));
  report_.joints = joints_.advance(solved.reactions);
  for (const JointReport& joint : report_.joints)
    tally_.max_joint_error = max(tally_.max_joint_error, joint.error);

  const Array<WallPath> paths(device, named_.thin_wall_paths());
  const ThinWalls walls{paths.read(), named_.on_device().geometry};
  for_each(device, members.size,
           MoveGrains{rules, members, solver.rows().read(), rebound.rows.read(), walls,
                      store_.grains.write()});
}

/// Neighbours in space that are neighbours in memory only make a step faster, so now and then will
/// do.
void Simulation::keep_grains_in_order() {
  constexpr std::uint64_t steps_between = 50;
  if (report_.step % steps_between != 0) return;
  store_.rearrange(workplace_.device,
                   owned_in_order(workplace_.device, detection_.contacts.members));
}

void Simulation::survey() {
  const Survey here = reduce(workplace_.device, store_.size(),
                             SurveyGrains{interactions_.on_device(), store_.grains.read()});
  const Survey grains = workplace_.exchanging([&] { return workplace_.ranks.reduce(here); });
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
  if (grains.unsound != Survey::nobody) fail_for(grains.unsound, grains.unsound_group);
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

void Simulation::plan_motions() {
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
  detection_.contacts = {};
  plan_motions();
  detect();
}

void Simulation::command_motors() {
  try_to([&](Readings now, Readings next) { joints_.command_motors(now, next); });
}

void Simulation::detect() {
  workplace_.device.synchronize();
  const auto phase = workplace_.clock.enter(Phase::detect);
  named_.share(interactions_.on_host());
  detection_ = detector_.detect(interactions_, store_, named_, halo_);
}

bool Simulation::is_finished() const {
  return report_.step >= model_.scene.step_count ||
         (report_.step > 0 && model_.scene.until(readings_of(report_)) != 0);
}

std::vector<TouchingPair> Simulation::own_touching_pairs() const {
  return touching_pairs(workplace_.device, model_, named_, detection_.contacts);
}

std::vector<ForceLink> Simulation::own_force_links() const {
  const Contacts& contacts = detection_.contacts;
  return force_links(workplace_.device, model_, named_, contacts,
                     memory_.recall(workplace_.device, contacts, store_));
}

std::vector<LoadedPair> Simulation::own_loaded_pairs() const {
  const Contacts& contacts = detection_.contacts;
  return loaded_pairs(workplace_.device, model_, named_, contacts,
                      memory_.recall(workplace_.device, contacts, store_));
}

std::vector<float> Simulation::own_normal_forces() const {
  return normal_forces(workplace_, model_, store_.size(), detection_,
                       memory_.recall(workplace_.device, detection_.contacts, store_));
}

Averages Simulation::measure() const {
  return {workplace_, model_,     interactions_.on_device(),
          store_,     detection_, memory_.recall(workplace_.device, detection_.contacts, store_)};
}

void Simulation::measure_probes() {
  if (report_.probes.empty()) return;
  const Averages averages = measure();
  for (std::size_t i = 0; i < report_.probes.size(); ++i) {
    report_.probes[i] = averages.in(model_.scene.probes[i].region);
  }
}

Legacy Simulation::legacy() const {
  Legacy legacy{.named_impulses = memory_.between_named(workplace_.ranks),
                .next_id = flow_.next_id(),
                .joints = joints_.states()};
  for (const Inlet& inlet : flow_.inlets()) legacy.inlets.push_back(inlet.state());
  return legacy;
}

Moment Simulation::moment() const {
  Moment moment{.report = planned_from_, .tally = tally_};
  for (const NamedBody& body : named_.all()) moment.named.push_back(body.state());
  return moment;
}

}  // namespace scree
