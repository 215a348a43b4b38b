#include "src/step/solver.hpp"

#include <bit>

#include "kernels/solve/mass_splitting.hpp"
#include "kernels/solve/straying.hpp"
#include "src/methods/solve.hpp"
#include "src/step/matrices/step_problem.hpp"

namespace scree {
namespace {

using Ending = Solution::Ending;

/// A test makes all ranks, and a GPU and its host, wait for each other.
constexpr int sweeps_between_tests = 10;

std::vector<ConstraintSet*> joined(ConstraintSet& first, const std::vector<ContactSet*>& others) {
  std::vector<ConstraintSet*> sets{&first};
  sets.insert(sets.end(), others.begin(), others.end());
  return sets;
}

}  // namespace

Solver::Solver(const RankContext& context, const Model& model, const NamedBodies& named,
               const Joints& joints, NeighbourList& list, ContactFinder& finder)
    : context_(context),
      model_(model),
      named_(named),
      list_(list),
      finder_(finder),
      joints_(context, model, named, joints, finder.duties()),
      manifolds_{ManifoldSet(context.device, finder.contacts().shapes, 4),
                 ManifoldSet(context.device, finder.contacts().shapes, 2),
                 ManifoldSet(context.device, finder.contacts().shapes, 1)},
      walls_(context.device, finder.contacts().walls, ManifoldSet::of_spheres),
      sphere_pairs_(context.device, list.pairs().of_spheres, finder.contacts()),
      contact_sets_{&manifolds_[0], &manifolds_[1], &manifolds_[2], &walls_, &sphere_pairs_},
      sets_(joined(joints_, contact_sets_)),
      schedule_(context.device, sets_),
      named_impulses_(context, named, sets_),
      flag_(context.device, 1) {}

void Solver::release() {
  sphere_pairs_.release();
  schedule_.release();
  restitution_rows_ = {};
}

Solution Solver::solve_velocities(const Rules& rules) {
  prepare(rules);
  return solve(Pass::velocity);
}

Solution Solver::solve_restitution() {
  Device& device = context_.device;
  if (!input_.rules.has_restitution || !aim(Pass::restitution))
    return {.increments = {{}, std::vector<Exerted>(named_.all().size())}};
  Solution solution = solve(Pass::restitution);
  restitution_rows_.reset(device, list_.row_count());
  device.copy_within(restitution_rows_.write().data, rows().read().data,
                     sizeof(Row) * list_.row_count());
  solution.increments.of_grains = restitution_rows_.read();
  return solution;
}

Corrections Solver::correct_positions() {
  const int count = aim(Pass::correction) ? model_.solver.push_iterations : 0;
  warm_start(Pass::correction);
  const std::vector<Screw> by_joints = model_.scene.joints.empty()
                                           ? std::vector<Screw>(named_.all().size())
                                           : named_impulses_.on_free_bodies();
  Momentum momentum(static_cast<float>(model_.solver.damping));
  run_sweeps(Pass::correction, momentum, 0, count, count);
  return {rows().read(), by_joints, count > 0 ? named_impulses_.on_free_bodies() : by_joints};
}

void Solver::prepare(const Rules& rules) {
  Device& device = context_.device;
  const SolverSettings& settings = model_.solver;
  step_factor_ = 1;
  named_impulses_.begin(finder_.duties(), list_.row_count());
  splitting_factors_.reset(device, list_.row_count());
  find_inverse_inertias(rules);
  input_ = {
      .rules = rules,
      .bodies = {list_.rows().spheres.read(),
                 {list_.inverse_masses().read(), inverse_inertias_.read()},
                 splitting_factors_.read(),
                 named_.on_device().bodies,
                 finder_.named_degrees().read()},
      .method = settings.method,
      .omega = static_cast<float>(settings.is_jacobi() ? settings.omega : SolverSettings{}.omega),
      .passes = {settings.stabilisation,
                 static_cast<float>(max(2 * model_.fall_speed(), 10 * settings.tolerance)),
                 static_cast<float>(2e-5 * model_.min_radius / model_.scene.step)},
      .has_free_bodies = named_impulses_.has_free_bodies()};
  Halo& halo = list_.halo();
  schedule_.divide(list_.rows().members.read(), list_.row_order(), halo.sent().read(),
                   context_.ranks.size() > 1, input_);
  for (ConstraintSet* set : sets_) set->prepare(input_);

  run(std::array{Sweep{Sweep::Action::sum_normals}, Sweep{Sweep::Action::sum_products}});
  for_each_lane(device, list_.row_count(),
                FindSplittingFactors{schedule_.rows(1).read(), schedule_.rows().read(),
                                     splitting_factors_.write()});
  context_.exchanging([&] { halo.exchange(splitting_factors_); });
  for (ConstraintSet* set : sets_) set->find_step_lengths(input_);
}

void Solver::find_inverse_inertias(const Rules& rules) {
  inverse_inertias_.reset(context_.device, list_.orientations().size());
  for_each(context_.device, inverse_inertias_.size(),
           FindInverseInertias{rules, list_.rows().spheres.read(), list_.orientations().read(),
                               list_.inverse_masses().read(), inverse_inertias_.write()});
}

bool Solver::aim(Pass pass) {
  flag_.clear();
  for (ConstraintSet* set : sets_) set->aim(pass, input_, rows().read(), flag_.write());
  return context_.on_any_rank(flag_.download_last() != 0);
}

Solution Solver::solve(Pass pass) {
  const bool is_swept = model_.solver.is_for_kernels() || finder_.totals().count == 0;
  Solution solution = is_swept ? solve_by_sweeps(pass) : solve_as_matrices(pass);
  const std::vector<Screw> by_contacts = named_impulses_.by_contacts();
  const std::vector<Screw> totals = named_impulses_.on_free_bodies();
  for (ConstraintSet* set : sets_) set->store(pass, totals);
  solution.increments = {rows().read(), std::vector<Exerted>(totals.size())};
  for (std::size_t i = 0; i < totals.size(); ++i)
    solution.increments.on_named[i] = {by_contacts[i], totals[i]};
  return solution;
}

Solution Solver::solve_by_sweeps(Pass pass) {
  const float first_factor = step_factor_;
  Solution solution = iterate(pass, true);
  while (solution.ending == Ending::diverged) {
    step_factor_ /= 2;
    const Solution failed = solution;
    solution = iterate(pass, failed.divergences + 1 < most_divergences);
    solution.sweeps += failed.sweeps;
    solution.divergences = failed.divergences + 1;
  }
  // The position correction cannot begin again, and so takes the steps that held the first pass.
  if (pass != Pass::velocity) step_factor_ = first_factor;
  return solution;
}

ContactJacobians Solver::describe() const {
  std::vector<std::vector<ContactPointRows>> described;
  for (const ContactSet* set : contact_sets_) described.push_back(set->describe());
  return {described, list_.rows().members.download(), list_.inverse_masses().download(),
          inverse_inertias_.download(), named_.on_host().bodies};
}

Solution Solver::solve_as_matrices(Pass pass) {
  warm_start(pass);  // the joints' answer to the warm start is their own warm start
  const ContactJacobians contacts = describe();
  JacobianRows all{contacts.first_copies(), joints_.rows()};
  const StepProblem step(all, model_.mass_unit);
  SolverSettings settings = model_.solver;
  if (pass != Pass::velocity) settings.min_iterations = 1;
  const auto hand_over = [&](const Vector& found) {
    take_impulses(found, model_.mass_unit, all.contacts);
    for (std::size_t i = 0; i < contact_sets_.size(); ++i)
      contact_sets_[i]->assign(contacts.impulses_of(i, all.contacts));
    apply();
    return with_joint_impulses(found, model_.mass_unit, joints_.rows());
  };
  const Answer answer = solve_in_run(step.problem, settings, step.impulses,
                                     all.joints.empty() ? Aftermath{} : hand_over);
  if (all.joints.empty()) hand_over(answer.impulses);
  const Ending ending = answer.is_converged ? Ending::converged : Ending::out_of_sweeps;
  return {has_stray(pass) ? Ending::left_envelope : ending, answer.iterations, answer.divergences,
          answer.residual};
}

void Solver::warm_start(Pass pass) {
  for (ConstraintSet* set : sets_) set->warm_start(pass);
  if (pass == Pass::velocity && finder_.totals().count > 0) return apply();
  schedule_.rows().clear();
  named_impulses_.begin_untouched(schedule_.rows());
}

void Solver::apply() { run(std::array{Sweep{Sweep::Action::apply, model_.solver.friction_model}}); }

Solution Solver::iterate(Pass pass, bool may_give_up) {
  const int most = model_.solver.iterations;
  warm_start(pass);
  if (finder_.totals().count == 0) {
    const bool is_jointed = !model_.scene.joints.empty();
    return {.ending = is_jointed && has_stray(pass) ? Ending::left_envelope : Ending::converged};
  }

  Solution solution{.ending = Ending::out_of_sweeps};
  double first_residual = 0;
  Momentum momentum(static_cast<float>(model_.solver.damping));
  for (unsigned tests = 0; solution.sweeps < most; ++tests) {
    const int end = clamp(static_cast<int>(tests) * sweeps_between_tests, 1, most);
    run_sweeps(pass, momentum, std::exchange(solution.sweeps, end), end, most);
    solution.residual = residual();
    momentum.note_residual(solution.residual);
    if (tests == 0) first_residual = solution.residual;
    if (may_give_up && is_diverging(solution.residual, first_residual)) {
      solution.ending = Ending::diverged;
      return solution;
    }
    if (is_converged(pass, solution)) {
      if (planned_.back().momentum > 0) apply();
      solution.ending = Ending::converged;
      break;
    }
    // A blow shows within a few sweeps. The sooner it is seen, the fewer are wasted.
    if (end < most && std::has_single_bit(tests) && has_stray(pass)) {
      solution.ending = Ending::left_envelope;
      return solution;
    }
  }
  if (has_stray(pass)) solution.ending = Ending::left_envelope;
  return solution;
}

void Solver::run_sweeps(Pass pass, Momentum& momentum, int done, int end, int total) {
  const SolverSettings& settings = model_.solver;
  const bool corrects = pass == Pass::correction;
  planned_.clear();
  for (int number = done + 1; number <= end; ++number) {
    Sweep& sweep = planned_.emplace_back(Sweep{
        .action = number == end && !corrects ? Sweep::Action::measure : Sweep::Action::iterate,
        .model = corrects ? FrictionModel::none : settings.friction_model,
        .step_factor = step_factor_,
        .is_bare = corrects});
    if (settings.method == Method::pgj) {
      sweep.momentum = static_cast<float>(settings.lambda - 1);
      sweep.keep_trial = true;
    } else {
      // The last sweep has no momentum, so that the bodies feel feasible impulses.
      sweep.tangent_ratio = 1 / tangent_mobility;
      sweep.step_factor *= momentum.step_factor();
      sweep.unfelt = momentum.unfelt();
      if (number < total) sweep.momentum = momentum.next();
    }
  }
  schedule_.residual().clear();
  run(planned_);
}

void Solver::run(std::span<const Sweep> sweeps) {
  Halo& halo = list_.halo();
  while (!sweeps.empty()) {
    // Batches of one size go deeper than full ones and a remainder.
    const std::size_t batches = (sweeps.size() + schedule_.depth() - 1) / schedule_.depth();
    const std::span<const Sweep> batch = sweeps.first((sweeps.size() + batches - 1) / batches);
    for (std::size_t k = 0; k < batch.size(); ++k) {
      const bool has_ghosts = batch[k].has_impulses() && !halo.empty();
      Array<Row>& rows = schedule_.rows(k + 1);
      schedule_.sweep_border(batch, k);
      if (context_.ranks.size() > 1) context_.device.synchronize();
      if (has_ghosts) context_.exchanging([&] { halo.start(rows); });
      if (batch[k].has_impulses()) named_impulses_.start(batch[k]);
      schedule_.sweep_interior(batch, k);
      if (has_ghosts) context_.exchanging([&] { halo.finish(rows); });
      if (batch[k].has_impulses()) named_impulses_.finish(rows);
    }
    schedule_.end_batch(batch);
    sweeps = sweeps.subspan(batch.size());
  }
}

double Solver::residual() {
  const std::uint32_t here = schedule_.residual().download_last();
  const std::uint64_t bits = context_.exchanging([&] { return context_.ranks.max(here); });
  return root(double{std::bit_cast<float>(static_cast<std::uint32_t>(bits))});
}

bool Solver::is_converged(Pass pass, const Solution& so_far) const {
  const SolverSettings& settings = model_.solver;
  if (!(so_far.residual <= settings.tolerance)) return false;
  if (so_far.sweeps == settings.iterations) return true;
  return settings.tolerance > 0 &&
         (so_far.sweeps >= settings.min_iterations || pass != Pass::velocity);
}

bool Solver::is_diverging(double residual, double first_residual) const {
  // Momentum lets a sound iteration's residual swing, but not by this much.
  const double noise = max(model_.fall_speed(), 1e-4 * model_.min_radius / model_.scene.step);
  return !(residual <= 10 * max(first_residual, noise));
}

bool Solver::has_stray(Pass pass) {
  if (pass != Pass::velocity) return false;  // restitution moves nothing in this step
  flag_.clear();
  for_each(context_.device, list_.row_count(),
           FindStrays{{input_.rules, input_.bodies.spheres, rows().read()}, flag_.write()});
  return context_.on_any_rank(flag_.download_last() != 0 ||
                              named_impulses_.has_stray(input_.rules));
}

}  // namespace scree
