#include "src/step/contact_solver.hpp"

#include <bit>

#include "kernels/solve/outrun.hpp"
#include "src/methods/solve.hpp"
#include "src/step/matrices/step_problem.hpp"

namespace scree {
namespace {

using Ending = Solution::Ending;

/// A test makes all ranks, and a GPU and its host, wait for each other.
constexpr int sweeps_between_tests = 10;

std::unique_ptr<GeneralSweeps> make_general(Device& device, const Problem& plain,
                                            const Contacts& contacts) {
  if (!plain.rules.has_general_contacts) return nullptr;
  const GeneralProblem problem{.rules = plain.rules,
                               .method = plain.method,
                               .omega = plain.omega,
                               .stabilisation = plain.stabilisation,
                               .contacts = contacts.general.read(),
                               .spheres = plain.spheres,
                               .crowdings = plain.crowdings,
                               .bodies = plain.bodies,
                               .shared_degrees = plain.shared_degrees,
                               .first = plain.first};
  return std::make_unique<GeneralSweeps>(device, problem, contacts);
}

}  // namespace

ContactSolver::ContactSolver(const Workplace& workplace, const Model& model, const Rules& rules,
                             const NamedBodies& named, JointSolver& joints, Detection& detection,
                             Halo& halo, bool keeps_ties, const FirstSolve& first)
    : workplace_(workplace),
      model_(model),
      rules_(rules),
      named_(named),
      joints_(joints),
      detection_(detection),
      halo_(halo),
      inverse_masses_(workplace.device, detection.contacts.sphere_count()),
      problem_{.rules = rules,
               .method = model.solver.method,
               .omega = static_cast<float>(model.solver.is_jacobi() ? model.solver.omega
                                                                    : SolverSettings{}.omega),
               .stabilisation = model.solver.stabilisation,
               .pairs = detection.contacts.pairs.read(),
               .spheres = detection.contacts.spheres.read(),
               .inverse_masses = inverse_masses_.read(),
               .crowdings = detection.contacts.crowdings.read(),
               .touches = detection.contacts.touches.read(),
               .bodies = named.on_device().bodies,
               .shared_degrees = detection.contacts.shared_degrees.read(),
               .first = first},
      general_(make_general(workplace.device, problem_, detection.contacts)),
      shared_(workplace, named, joints, detection, general_.get()) {
  Contacts& contacts = detection.contacts;
  for_each(workplace.device, contacts.sphere_count(),
           WeighSpheres{rules, contacts.spheres.read(), inverse_masses_.write()});
  schedule_ = make_schedule(workplace.device, problem_, contacts);
  if (keeps_ties || !model.solver.is_for_kernels())
    ties_.emplace(workplace.device, problem_, inverse_masses_, general_.get(), contacts,
                  named.on_host().bodies);
  if (!rules.has_general_contacts && !rules.has_restitution) contacts.spheres = {};
}

Solution ContactSolver::solve(Impulses& impulses) {
  const bool is_swept = model_.solver.is_for_kernels() || detection_.total == 0;
  const Solution solution = is_swept ? solve_by_sweeps(impulses) : solve_as_matrices(impulses);
  schedule_->store_impulses(impulses.plain);
  if (general_) general_->store_impulses(impulses.general);
  return solution;
}

Solution ContactSolver::solve_as_matrices(Impulses& impulses) {
  apply(impulses);  // the joints' answer to the warm start is their own warm start
  Ties all = ties(impulses);
  const StepProblem step(all, model_.mass_unit);
  SolverSettings settings = model_.solver;
  if (problem_.first.is_done) settings.min_iterations = 1;
  const auto hand_over = [&](const Vector& found) {
    take_impulses(found, model_.mass_unit, all.contacts);
    ties_->give(all.contacts, impulses);
    apply(impulses);
    return with_joint_impulses(found, model_.mass_unit, joints_.ties());
  };
  const Answer answer = solve_in_run(step.problem, settings, step.impulses,
                                     all.joints.empty() ? Aftermath{} : hand_over);
  if (all.joints.empty()) hand_over(answer.impulses);
  const Ending ending = answer.is_converged ? Ending::converged : Ending::out_of_sweeps;
  return {has_outrunner() ? Ending::outrun : ending, answer.iterations, answer.divergences,
          answer.residual};
}

void ContactSolver::apply(const Impulses& impulses) {
  schedule_->load_impulses(impulses.plain);
  if (general_) general_->load_impulses(impulses.general);
  if (detection_.total == 0) return shared_.begin_untouched(schedule_->rows());
  run({.action = Sweep::Action::apply, .model = model_.solver.friction_model});
}

Solution ContactSolver::solve_by_sweeps(const Impulses& impulses) {
  Solution solution = iterate(impulses, true);
  while (solution.ending == Ending::diverged) {
    step_factor_ /= 2;
    const Solution failed = solution;
    solution = iterate(impulses, failed.divergences + 1 < most_divergences);
    solution.sweeps += failed.sweeps;
    solution.divergences = failed.divergences + 1;
  }
  return solution;
}

Rebound ContactSolver::rebound(Impulses& impulses, std::vector<Reaction>& reactions) {
  Rebound rebound{.on_named = std::vector<Exerted>(named_.all().size())};
  if (!rules_.has_restitution) return rebound;
  Device& device = workplace_.device;
  const Impulses solved = std::exchange(impulses, Impulses::zeros(device, detection_.contacts));
  const FirstSolve first{
      .is_done = true,
      .least_speed = static_cast<float>(max(2 * model_.fall_speed(), 10 * model_.solver.tolerance)),
      .rows = rows().read(),
      .named_rows = general_ ? general_->named_rows().read() : Span<const Row>{},
      .plain = solved.plain.read(),
      .general = solved.general.read()};
  Array<Index> found = Array<Index>::zeros(device, 1);
  const auto forget_impacts = [&]<class Kind, class Impulse>(
                                  Kind problem, const Array<Impulse>& from, Array<Impulse>& to) {
    problem.first = first;
    for_each(device, from.size(),
             ForgetImpacts<Kind, Impulse>{problem, from.read(), to.write(), found.write()});
  };
  forget_impacts(problem_, solved.plain, impulses.plain);
  if (general_) forget_impacts(general_->problem(), solved.general, impulses.general);
  if (!workplace_.on_any_rank(found.download_last() != 0)) return rebound;

  joints_.begin_rebound();
  ContactSolver second(workplace_, model_, rules_, named_, joints_, detection_, halo_, false,
                       first);
  Impulses cold = Impulses::zeros(device, detection_.contacts);
  rebound.sweeps = second.solve(cold).sweeps;
  rebound.on_named = second.impulses_on_named();
  joints_.end_rebound(reactions);
  rebound.rows = std::move(second.schedule_->rows());
  return rebound;
}

Solution ContactSolver::iterate(const Impulses& impulses, bool may_give_up) {
  const SolverSettings& settings = model_.solver;
  apply(impulses);
  if (detection_.total == 0) {
    const bool is_jointed = !model_.scene.joints.empty();
    return {.ending = is_jointed && has_outrunner() ? Ending::outrun : Ending::converged};
  }

  Solution solution{.ending = Ending::out_of_sweeps};
  double first_residual = 0;
  Momentum momentum(static_cast<float>(settings.damping));
  while (solution.sweeps < settings.iterations) {
    const int number = ++solution.sweeps;
    const bool last = number == settings.iterations;
    const bool test = number == 1 || number % sweeps_between_tests == 0 || last;
    Sweep sweep = next_sweep(momentum, last);
    if (test) sweep.action = Sweep::Action::measure;
    run(sweep);
    if (!test) continue;

    solution.residual = residual();
    momentum.note_residual(solution.residual);
    if (number == 1) first_residual = solution.residual;
    if (may_give_up && is_diverging(solution.residual, first_residual)) {
      solution.ending = Ending::diverged;
      return solution;
    }
    if (is_converged(solution)) {
      if (sweep.momentum > 0) run({.action = Sweep::Action::apply, .model = sweep.model});
      solution.ending = Ending::converged;
      break;
    }
    // A blow shows within a few sweeps. The sooner it is seen, the fewer are wasted.
    const auto tests = static_cast<unsigned>(number / sweeps_between_tests);
    if (!last && std::has_single_bit(tests) && has_outrunner()) {
      solution.ending = Ending::outrun;
      return solution;
    }
  }
  if (has_outrunner()) solution.ending = Ending::outrun;
  return solution;
}

Sweep ContactSolver::next_sweep(Momentum& momentum, bool is_last) const {
  const SolverSettings& settings = model_.solver;
  Sweep sweep{.action = Sweep::Action::iterate,
              .model = settings.friction_model,
              .step_factor = step_factor_};
  if (settings.method == Method::pgj) {
    sweep.momentum = static_cast<float>(settings.lambda - 1);
    sweep.keep_trial = true;
  } else {
    // The last sweep has no momentum, so that the bodies feel feasible impulses.
    sweep.tangent_ratio = 1 / tangent_mobility;
    sweep.step_factor *= momentum.step_factor();
    sweep.unfelt = momentum.unfelt();
    if (!is_last) sweep.momentum = momentum.next();
  }
  return sweep;
}

void ContactSolver::run(const Sweep& sweep) {
  if (general_) general_->improve(sweep, schedule_->rows());
  schedule_->sweep_border(sweep);
  if (general_) general_->add_to(schedule_->rows(), Zone::border);
  if (workplace_.ranks.size() > 1) workplace_.device.synchronize();
  workplace_.exchanging([&] { halo_.start(schedule_->rows()); });
  shared_.start(schedule_->touch_impulses());
  schedule_->sweep_interior(sweep);
  if (general_ && detection_.contacts.has_interior)
    general_->add_to(schedule_->rows(), Zone::interior);
  workplace_.exchanging([&] { halo_.finish(schedule_->rows()); });
  shared_.finish(schedule_->rows());
}

double ContactSolver::residual() const {
  const std::uint32_t here =
      max(schedule_->residual_bits(), general_ ? general_->residual_bits() : 0);
  const std::uint64_t bits = workplace_.exchanging([&] { return workplace_.ranks.max(here); });
  return root(double{std::bit_cast<float>(static_cast<std::uint32_t>(bits))});
}

bool ContactSolver::is_converged(const Solution& so_far) const {
  const SolverSettings& settings = model_.solver;
  if (!(so_far.residual <= settings.tolerance)) return false;
  if (so_far.sweeps == settings.iterations) return true;
  return settings.tolerance > 0 &&
         (so_far.sweeps >= settings.min_iterations || problem_.first.is_done);
}

bool ContactSolver::is_diverging(double residual, double first_residual) const {
  // Momentum lets a sound iteration's residual swing, but not by this much.
  const double noise = max(model_.fall_speed(), 1e-4 * model_.min_radius / model_.scene.step);
  return !(residual <= 10 * max(first_residual, noise));
}

bool ContactSolver::has_outrunner() {
  if (problem_.first.is_done) return false;  // a rebound moves nothing in this step
  const Contacts& contacts = detection_.contacts;
  Array<Index> found = Array<Index>::zeros(workplace_.device, 1);
  for_each(workplace_.device, contacts.sphere_count(),
           FindOutrunners{{rules_, contacts.spheres.read(), rows().read()},
                          contacts.members.read(),
                          found.write()});
  return workplace_.on_any_rank(found.download_last() != 0 || shared_.has_outrunner(rules_));
}

std::vector<Exerted> ContactSolver::impulses_on_named() {
  return shared_.on_all_bodies(schedule_->touch_impulses());
}

Pushes ContactSolver::push_apart() {
  const double dead_band = 2e-5 * model_.min_radius / model_.scene.step;
  const Push push{static_cast<float>(dead_band)};
  const bool for_general = general_ && general_->begin_push(push, schedule_->rows());
  const bool needed = workplace_.on_any_rank(schedule_->begin_push(push) || for_general);
  const int count = needed ? model_.solver.push_iterations : 0;
  joints_.begin_push();
  shared_.begin_untouched(schedule_->rows());
  const std::vector<Screw> by_joints = model_.scene.joints.empty()
                                           ? std::vector<Screw>(named_.all().size())
                                           : shared_.on_free_bodies();
  Momentum momentum(static_cast<float>(model_.solver.damping));
  for (int number = 1; number <= count; ++number) {
    Sweep sweep = next_sweep(momentum, number == count);
    sweep.model = FrictionModel::none;
    run(sweep);
  }
  return {by_joints, count > 0 ? shared_.on_free_bodies() : by_joints};
}

}  // namespace scree
