#include "src/step/solver.hpp"

#include <bit>

#include "src/methods/solve.hpp"
#include "src/step/matrices/step_problem.hpp"

namespace scree {
namespace {

using Ending = Solution::Ending;

}  // namespace

Solver::Solver(const RankContext& context, const Model& model, const NamedBodies& named,
               const Joints& joints, NeighbourList& list, ContactFinder& finder)
    : context_(context),
      model_(model),
      named_(named),
      list_(list),
      finder_(finder),
      joints_(context, model, named, joints, finder.assignment()),
      manifolds_{ManifoldSet(context.device, finder.contacts(), 4),
                 ManifoldSet(context.device, finder.contacts(), 2),
                 ManifoldSet(context.device, finder.contacts(), 1)},
      walls_(context.device, finder.contacts(), ManifoldSet::of_spheres),
      sphere_pairs_(context.device, list.pairs().of_spheres, finder.contacts()),
      bonds_(context.device, list.rows().members, list.pairs().of_spheres, finder.contacts(),
             static_cast<Index>(model.scene.bonds.size())),
      contact_sets_(list_contact_sets(!model.scene.bonds.empty())),
      cell_(model.scene.cell ? std::make_optional<CellSet>(context, list, contact_sets_)
                             : std::nullopt),
      sweeper_(context, named, list, list_other_sets(), contact_sets_),
      impacts_(context, model, named, list, joints_, list_contact_sets(false)),
      elasticity_(context, model, sweeper_, contact_sets_),
      bonding_(context, bonds_),
      coarse_(context, model, list),
      is_stackable_(can_be_stacked(model.scene)),
      needs_correction_(context.device, 1) {}

std::vector<ContactSet*> Solver::list_contact_sets(bool with_bonds) {
  std::vector<ContactSet*> sets{&manifolds_[0], &manifolds_[1], &manifolds_[2], &walls_};
  if (with_bonds) sets.push_back(&bonds_);
  sets.push_back(&sphere_pairs_);
  return sets;
}

std::vector<ConstraintSet*> Solver::list_other_sets() {
  std::vector<ConstraintSet*> sets{&joints_};
  if (cell_) sets.push_back(&*cell_);
  return sets;
}

void Solver::release() {
  bonds_.release();
  sphere_pairs_.release();
  sweeper_.release();
  impacts_.release();
}

Solution Solver::solve_velocities(const Rules& rules, const SolveContext& solve_context) {
  prepare(rules, solve_context);
  impacts_.resolve(input_, finder_.assignment());
  follow_impacts();
  const bool is_swept = model_.solver.is_for_kernels() || finder_.totals().count == 0;
  Solution solution = is_swept ? solve_by_sweeps() : solve_as_matrices();
  sweeps_ = solution.sweeps;
  solution.sweeps_for_load = rule_->sweeps_for_load();
  conclude(solution, solve_context.wants_load);
  if (cell_) solution.cell = cell_->load();
  if (rules.has_bonds()) solution.bonds = bonding_.conclude(sweeper_.rows());
  if (rules.has_elasticity)
    solution.springs =
        elasticity_.measure(input_, solve_context.kinetic_energy, impacts_.elastic_energy());
  return solution;
}

void Solver::conclude(Solution& solution, bool wants_load) {
  const bool may_leave_envelope = finder_.totals().count > 0 || !model_.scene.joints.empty();
  auto [on_named, measures] =
      sweeper_.store(Pass::velocity, request(wants_load, may_leave_envelope),
                     [&](Reduction& reduction) { joints_.pool_reactions(reduction); });
  solution.increments = {sweeper_.rows(), std::move(on_named)};
  if (measures.has_left_envelope) solution.ending = Ending::left_envelope;
  if (wants_load) solution.load = measures.load;
}

MonitorRequest Solver::request(bool of_load, bool of_envelopes) const {
  return {of_load, of_envelopes ? &input_ : nullptr, &impacts_.restitution()};
}

double Solver::run_jam_trial(const Rules& rules, const SolveContext& solve_context) {
  prepare(rules, solve_context);
  step_factor_ = 0.5F;  // the trial must not diverge
  sweeper_.start(Pass::velocity, true);
  for (ContactSet* set : contact_sets_) set->clear_impulses();
  const double speed = residual_if_load_grows();
  // From zero, the impulses under a large but finite force also grow for long. So they must grow
  // from the warm start too, unless they are so large that floats cannot show it.
  warm_start();
  const bool is_visible = speed > 1e-5 * sweeper_.largest_load();
  return is_visible ? min(speed, residual_if_load_grows()) : speed;
}

double Solver::residual_if_load_grows() {
  constexpr int most_at_a_time = 3200;
  constexpr int between_tests = 10;
  Momentum momentum;
  double load = 0;
  double residual = 0;
  for (int count = 100; count <= most_at_a_time; count *= 2) {
    for (int done = 0; done < count; done += between_tests) {
      residual =
          sweeper_.iterate(kind_of_sweep(Pass::velocity), momentum, between_tests, false).residual;
      momentum.note_residual(residual);
    }
    // In a jam, each sweep adds at least about the residual to the load.
    const double before = std::exchange(load, sweeper_.largest_load());
    if (!(load - before > 0.1 * residual * count && residual > 0)) return 0;
  }
  return residual;
}

void Solver::keep_impulses() {
  for (ContactSet* set : contact_sets_) set->keep_impulses();
}

void Solver::follow_impacts() {
  const RestitutionResult& restitution = impacts_.restitution();
  if (!restitution.are_any) return;
  if (cell_) cell_->set_impacts(impacts_.records());
  std::vector<Screw> changes;
  std::vector<Screw> lags;
  for (Index i = 0; i < restitution.on_named.size(); ++i) {
    const Mobility& mobility = named_.on_host().bodies[i].mobility;
    changes.push_back(mobility.response(restitution.on_named[i].exerted.total));
    lags.push_back(mobility.response(restitution.on_named[i].lag));
  }
  for (ConstraintSet* set : sweeper_.sets()) set->follow(restitution.jumps, changes, lags);
}

Corrections Solver::correct_positions() {
  const int count = begin_correction() ? rule_->correction_sweeps(sweeps_) : 0;
  const NamedImpulses& on_named = sweeper_.named_impulses();
  on_named.read_totals(joint_correction_);
  Momentum momentum(rule_->damping());
  const Sweep kind = kind_of_sweep(Pass::correction);
  const bool is_chosen = rule_->chooses_corrections();
  for (int done = 0, more = count; more > 0;) {
    const double residual = sweeper_.iterate(kind, momentum, more, !is_chosen).residual;
    done += more;
    more = is_chosen ? rule_->more_corrections(done, residual) : 0;
  }
  if (count > 0 && is_chosen) sweeper_.settle();

  Corrections corrections{sweeper_.rows()};
  if (cell_ && count > 0) corrections.of_cell = cell_->rate_change();
  if (count == 0 && model_.scene.joints.empty()) {
    corrections.by_joints_alone = corrections.total = std::vector<Screw>(named_.all().size());
    return corrections;
  }
  on_named.read_totals(correcting_);
  corrections.total = on_named.own_totals(correcting_);
  corrections.by_joints_alone = on_named.own_totals(joint_correction_);
  Reduction reduction(context_.ranks);
  on_named.pool(corrections.total, reduction);
  on_named.pool(corrections.by_joints_alone, reduction);
  context_.exchanging([&] { reduction.run(); });
  return corrections;
}

bool Solver::begin_correction() {
  needs_correction_.clear();
  for (ConstraintSet* set : sweeper_.sets())
    set->set_up_correction(input_, sweeper_.rows(), needs_correction_.write());
  needs_correction_on_host_.start(context_.device, needs_correction_.read());
  std::uint64_t is_needed = 0;
  context_.reduce_beside(
      [&](Reduction& reduction) {
        is_needed = needs_correction_on_host_.value();
        reduction.max(is_needed);
      },
      [&] { sweeper_.start(Pass::correction, true); });
  return is_needed != 0;
}

void Solver::prepare(const Rules& rules, const SolveContext& solve_context) {
  rule_.emplace(model_, is_stackable_, rules, solve_context);
  const SolverSettings& settings = model_.solver;
  step_factor_ = 1;
  find_inverse_inertias(rules);
  // Restitution threshold: a slower rebound would rise by less than 5 × 10⁻⁵ of a radius.
  const double slight = 0.01 * root(length(rules.gravity) * rules.min_radius);
  const double least_impact_speed =
      max(min(2 * rules.fall_speed(), slight), solve_context.cell.least_impact_speed);
  input_ = {
      .rules = rules,
      .last_step = solve_context.last_step,
      .bodies = {.spheres = list_.rows().spheres.read(),
                 .masses = {list_.inverse_masses().read(), inverse_inertias_.read()},
                 .named = named_.on_device().bodies,
                 .named_degrees = finder_.named_degrees().read(),
                 .accelerations = solve_context.accelerations},
      .method = settings.method,
      .omega = static_cast<float>(settings.is_jacobi() ? settings.omega : SolverSettings{}.omega),
      .passes = {settings.stabilisation, static_cast<float>(least_impact_speed),
                 static_cast<float>(2e-5 * rules.min_radius / rules.step), rule_->overlap_left()},
      .cell_mobility = solve_context.cell.servo.mobility,
      .has_sleepers = solve_context.has_sleepers};
  if (cell_) cell_->aim(solve_context.cell, solve_context.contacts + model_.body_count());
  sweeper_.prepare(input_, finder_.assignment());
  if (rules.has_elasticity) elasticity_.prepare(input_, *rule_);
  if (rules.has_bonds()) bonding_.prepare(*rule_);
}

void Solver::find_inverse_inertias(const Rules& rules) {
  inverse_inertias_.reset(context_.device, list_.orientations().size());
  for_each(context_.device, inverse_inertias_.size(),
           FindInverseInertias{rules, list_.rows().spheres.read(), list_.orientations().read(),
                               list_.inverse_masses().read(), inverse_inertias_.write()});
}

Solution Solver::solve_by_sweeps() {
  // One factor for all contacts spoils the other bodies' warm start, which a large scene cannot
  // afford. It would also scale the stress that is locked in between sleepers.
  if (model_.solver.chooses_sweeps && rule_->is_small() && finder_.totals().count > 0 &&
      !input_.rules.has_springs() && !input_.has_sleepers && !cell_)
    scale_warm_start();
  Solution solution = iterate(true);
  while (solution.ending == Ending::diverged) {
    step_factor_ /= 2;
    rule_->note_divergence();
    const Solution failed = solution;
    solution = iterate(failed.divergences + 1 < most_divergences);
    solution.sweeps += failed.sweeps;
    solution.divergences = failed.divergences + 1;
  }
  return solution;
}

ContactJacobians Solver::describe() const {
  std::vector<std::vector<ContactPointRows>> described;
  for (const ContactSet* set : contact_sets_) described.push_back(set->describe());
  return {described, list_.rows().members.download(), list_.inverse_masses().download(),
          inverse_inertias_.download(), named_.on_host().bodies};
}

Solution Solver::solve_as_matrices() {
  warm_start();  // the joints' response to the contacts' warm start is their own warm start
  const ContactJacobians contacts = describe();
  JacobianRows all{contacts.first_copies(), joints_.rows()};
  const StepProblem step(all, model_.mass_unit);
  SolverSettings settings = model_.solver;
  settings.tolerance = model_.tolerance_at(input_.rules.step);
  const auto hand_over = [&](const Vector& found) {
    take_impulses(found, model_.mass_unit, all.contacts);
    for (std::size_t i = 0; i < contact_sets_.size(); ++i)
      contact_sets_[i]->assign(contacts.impulses_of(i, all.contacts));
    sweeper_.apply(model_.solver.friction_model);
    return with_joint_impulses(found, model_.mass_unit, joints_.rows());
  };
  const ContactSolution answer = solve_in_run(
      step.problem, settings, step.impulses, all.joints.empty() ? ImpulsePostprocess{} : hand_over);
  if (all.joints.empty()) hand_over(answer.impulses);
  return {answer.is_converged ? Ending::converged : Ending::out_of_sweeps, answer.iterations,
          answer.divergences, answer.residual};
}

void Solver::warm_start() {
  const bool is_cold = finder_.totals().count == 0;
  sweeper_.start(Pass::velocity, is_cold);
  if (rule_->wants_seeds() && input_.rules.fall_speed() > 0) {
    const Vec3f fall = to_float(input_.rules.gravity * input_.rules.kick);
    for (ContactSet* set : contact_sets_) set->seed_impulses(fall);
  }
  if (!is_cold) sweeper_.apply(model_.solver.friction_model);
}

void Solver::scale_warm_start() {
  sweeper_.start(Pass::velocity, true);
  const double by_joints = model_.scene.joints.empty() ? 0 : sweeper_.work().quadratic.value();
  sweeper_.apply(model_.solver.friction_model);
  const ImpulseWork work = sweeper_.work();
  const double slope = work.linear.value() + by_joints;
  const double curvature = work.quadratic.value() - by_joints;
  if (curvature > 0 && -slope < 0.9 * curvature)
    finder_.scale_impulses(static_cast<float>(max(-slope / curvature, 0.0)));
}

/// The position correction cannot restart, so it uses the step lengths that kept the velocity pass
/// stable.
Sweep Solver::kind_of_sweep(Pass pass) const {
  const SolverSettings& settings = model_.solver;
  const bool corrects = pass == Pass::correction;
  const bool smooths = settings.method == Method::pgj;
  const bool measures = !corrects || rule_->chooses_corrections();
  return {.action = measures ? Sweep::Action::measure : Sweep::Action::iterate,
          .model = corrects ? FrictionModel::none : settings.friction_model,
          .step_factor = step_factor_,
          .momentum = smooths ? static_cast<float>(settings.lambda - 1) : 0,
          .keep_trial = smooths,
          .skips_extras = corrects};
}

Solution Solver::iterate(bool may_give_up) {
  StoppingRule& rule = *rule_;
  warm_start();
  if (finder_.totals().count == 0) return {};

  Solution solution{.ending = Ending::out_of_sweeps};
  double first_residual = 0;
  Momentum momentum(rule_->damping());
  for (unsigned tests = 0; solution.sweeps < rule.most_sweeps(); ++tests) {
    if (rule.wants_coarse_correction(solution.sweeps) && !correct_coarsely(solution.sweeps)) {
      rule.note_divergence();
      warm_start();
      momentum = Momentum(rule.damping());
    }
    const int end = rule.next_test(solution.sweeps);
    const bool is_final = !model_.solver.chooses_sweeps && end == rule.most_sweeps();
    // Check the envelopes at tests 1, 2, 4 and so on. A blow shows within a few sweeps, and the
    // sooner it is seen, the fewer are wasted.
    const bool checks_envelopes = !is_final && std::has_single_bit(tests);
    const SweepMeasures measures = sweeper_.iterate(
        kind_of_sweep(Pass::velocity), momentum, end - std::exchange(solution.sweeps, end),
        is_final, request(rule.wants_load(end), checks_envelopes));
    solution.residual = measures.residual;
    momentum.note_residual(solution.residual);
    if (tests == 0) first_residual = solution.residual;
    if (may_give_up && is_diverging(solution.residual, first_residual)) {
      solution.ending = Ending::diverged;
      return solution;
    }
    if (rule.wants_load(end)) rule.note_load(measures.load);
    if (rule.is_met(end, solution.residual)) {
      solution.ending = Ending::converged;
      break;
    }
    // That check saw the sweep before the last. Confirm it, since envelopes are widened by the
    // last.
    if (measures.has_left_envelope && sweeper_.measure(request(false, true)).has_left_envelope) {
      solution.ending = Ending::left_envelope;
      return solution;
    }
  }
  sweeper_.settle();
  return solution;
}

bool Solver::correct_coarsely(int sweeps) {
  const FrictionModel model = model_.solver.friction_model;
  const auto energy = [&] {
    const ImpulseWork work = sweeper_.work();
    return work.linear.value() + work.quadratic.value() / 2;
  };
  rule_->note_coarse_correction(sweeps, coarse_.find(input_, sweeper_.sum_for_coarse(model)));
  const bool is_drastic = coarse_.largest_change() > 1;
  if (is_drastic) sweeper_.apply(model);
  const double before = is_drastic ? energy() : 0;
  for (ContactSet* set : contact_sets_) set->scale_impulses(coarse_.changes());
  sweeper_.apply(model);
  return !is_drastic || energy() <= before + std::fabs(before) / 4;
}

bool Solver::is_diverging(double residual, double first_residual) const {
  // Momentum makes the residual of a stable iteration oscillate, but not by this much.
  const double noise = max(input_.rules.fall_speed(), 1e-4 * model_.min_radius / input_.rules.step);
  return !(residual <= 10 * max(first_residual, noise));
}

}  // namespace scree
