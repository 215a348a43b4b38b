#include "src/methods/solve.hpp"

#include <chrono>

#include "src/methods/solution_evaluator.hpp"

namespace scree {
namespace {

bool has_isotropic_steps(const SolverSettings& settings) {
  return settings.method == Method::pgj ||
         (settings.method == Method::pgs && settings.subsolver == Subsolver::block);
}

/// Scales a problem, iterates on it, tests for convergence and divergence, and keeps the result.
class SolveLoop {
 public:
  SolveLoop(const ContactProblem& problem, const SolverSettings& settings, Criterion criterion,
            const Vector& loads, ConvergenceHistory* history)
      : criterion_(criterion),
        history_(history),
        scaled_(problem, has_isotropic_steps(settings)),
        task_{scaled_,
              FrictionLaw(scaled_.blocks, settings.friction_model, settings.facets)
                  .fixed_at(loads.size() == 0 ? loads : loads.cwiseQuotient(scaled_.scale)),
              settings, sweeps_},
        evaluator_(problem, scaled_.scale, task_, loads, criterion) {}

  ContactSolution from(const Vector& guess) {
    start_at(guess);
    while (!is_finished()) advance();
    return counted(kept_);
  }

  /// Solves until the residual after `postprocess` meets the tolerance. Small errors add up along a
  /// chain of joints, so each further round tightens the method's own tolerance.
  ContactSolution from(const Vector& guess, const ImpulsePostprocess& postprocess) {
    constexpr int most_rounds = 4;
    const double tolerance = task_.settings.tolerance;
    Vector impulses = guess;
    for (int round = 1;; ++round) {
      impulses = postprocess(from(impulses).impulses);
      ContactSolution solution = evaluator_(impulses.cwiseQuotient(scaled_.scale)).solution;
      solution.is_converged = solution.residual <= tolerance;
      if (solution.is_converged || round == most_rounds || iterations_ == task_.settings.iterations)
        return counted(solution);
      task_.settings.tolerance = kept_.residual * tolerance / (2 * solution.residual);
    }
  }

 private:
  void start_at(const Vector& impulses) {
    impulses_ = task_.law.project(impulses.cwiseQuotient(scaled_.scale));
    before_ = impulses_;
    iteration_.reset();
  }

  [[nodiscard]] ContactSolution counted(ContactSolution solution) const {
    solution.iterations = iterations_;
    solution.sweeps = sweeps_;
    solution.divergences = divergences_;
    return solution;
  }

  /// Iterates until the next evaluation is due. One costs about two sweeps, so the interval grows
  /// with the sweeps done, unless the method's iterations are costly.
  void advance() {
    const auto began = std::chrono::steady_clock::now();
    const double due = sweeps_ + max(history_ == nullptr ? 5.0 : 1.0, sweeps_ / 50);
    if (!iteration_) iteration_ = begin_iteration(task_);
    do {
      if (history_ != nullptr) before_ = impulses_;
      iteration_->improve(impulses_);
    } while (++iterations_ < task_.settings.iterations && sweeps_ < due &&
             !iteration_->is_costly());
    seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  }

  bool is_finished() {
    const SolverSettings& settings = task_.settings;
    const auto [solution, merit] = evaluator_(impulses_);
    if (history_ != nullptr && merit < infinity) record(solution);
    if (iterations_ == 0) {
      first_ = solution.impulses;
      first_merit_ = merit;
    }
    const bool diverges = settings.has_omega() ? !(merit <= 1e6 * first_merit_) : merit == infinity;
    // In a run the latest iterate is kept, since the residual may rise while a load spreads. A
    // Newton step that raises it is an exception: that step has failed.
    const bool is_progress =
        criterion_ == Criterion::residual && !diverges && !(iteration_ && iteration_->may_stray());
    if (iterations_ == 0 || merit < kept_merit_ || solution.is_converged || is_progress) {
      kept_merit_ = merit;
      kept_ = solution;
    }
    const bool is_swept_enough = iterations_ >= settings.min_iterations || !settings.is_sweeping();
    if (merit == 0 || (solution.is_converged && is_swept_enough) ||
        iterations_ == settings.iterations)
      return true;
    return diverges && !begin_anew();
  }

  bool begin_anew() {
    if (!task_.settings.has_omega() || divergences_ == most_divergences) return false;
    ++divergences_;
    task_.settings.omega /= 2;
    start_at(criterion_ == Criterion::error ? kept_.impulses : first_);
    return true;
  }

  void record(const ContactSolution& solution) {
    const auto active = [&](const Vector& impulses) {
      return task_.law.active_bounds(task_.law.project(impulses));
    };
    const std::vector<std::uint8_t> then = active(before_);
    const std::vector<std::uint8_t> now = active(impulses_);
    int changes = 0;
    for (std::size_t i = 0; i < now.size(); ++i) changes += now[i] != then[i] ? 1 : 0;
    history_->add({iterations_, sweeps_, seconds_, solution.error, solution.residual, changes},
                  solution.velocity);
  }

  Criterion criterion_;
  ConvergenceHistory* history_;
  double sweeps_ = 0;
  ScaledProblem scaled_;
  SolveTask task_;
  SolutionEvaluator evaluator_;
  std::unique_ptr<Iteration> iteration_;
  Vector impulses_;
  Vector before_;  ///< the impulses before the last iteration
  int iterations_ = 0;
  int divergences_ = 0;
  double seconds_ = 0;
  Vector first_;
  double first_merit_ = 0;
  ContactSolution kept_;
  double kept_merit_ = infinity;
};

/// The normal loads for a model with fixed bounds, from a frictionless solve. Its impulses are not
/// unique, so it always uses the accelerated method.
Vector estimate_loads(const ContactProblem& problem, const SolverSettings& settings,
                      Criterion criterion, const Vector& guess) {
  if (!has_fixed_bounds(settings.friction_model)) return {};
  SolverSettings estimate = usual_settings(Method::accelerated, FrictionModel::none);
  estimate.iterations = criterion == Criterion::error ? 5000 : settings.iterations;
  estimate.tolerance = criterion == Criterion::error ? 1e-8 : settings.tolerance;
  return SolveLoop(problem, estimate, criterion, {}, nullptr).from(guess).impulses;
}

}  // namespace

ContactSolution solve_standalone(const ContactProblem& problem, const SolverSettings& settings,
                                 ConvergenceHistory* history) {
  const Vector none = Vector::Zero(problem.size());
  const Vector loads = estimate_loads(problem, settings, Criterion::error, none);
  ContactSolution solution =
      SolveLoop(problem, settings, Criterion::error, loads, history).from(none);
  solution.loads = loads;
  return solution;
}

ContactSolution solve_in_run(const ContactProblem& problem, const SolverSettings& settings,
                             const Vector& guess, const ImpulsePostprocess& postprocess) {
  const Vector loads = estimate_loads(problem, settings, Criterion::residual, guess);
  SolveLoop loop(problem, settings, Criterion::residual, loads, nullptr);
  return postprocess ? loop.from(guess, postprocess) : loop.from(guess);
}

}  // namespace scree
