#include "src/methods/solve.hpp"

#include <chrono>

#include "src/methods/judge.hpp"

namespace scree {
namespace {

/// Whether an iteration of the method costs no more than a few sweeps.
bool is_sweeping(Method method) { return method <= Method::cpg; }

bool has_isotropic_steps(const SolverSettings& settings) {
  return settings.method == Method::pgj ||
         (settings.method == Method::pgs && settings.subsolver == Subsolver::block);
}

class SolveLoop {
 public:
  SolveLoop(const ContactProblem& problem, const SolverSettings& settings, Criterion criterion,
            const Vector& loads, History* history)
      : history_(history),
        scaled_(problem, has_isotropic_steps(settings)),
        task_{scaled_,
              FrictionLaw(scaled_.blocks, settings.friction_model, settings.facets)
                  .fixed_at(loads.size() == 0 ? loads : loads.cwiseQuotient(scaled_.scale)),
              settings, sweeps_},
        judge_(problem, scaled_.scale, task_, loads, criterion) {}

  Answer from(const Vector& guess) {
    impulses_ = task_.law.project(guess.cwiseQuotient(scaled_.scale));
    before_ = impulses_;
    while (!is_finished()) advance();
    best_.iterations = iterations_;
    best_.sweeps = sweeps_;
    best_.divergences = divergences_;
    return best_;
  }

 private:
  /// Judging costs about two sweeps, so it grows rarer while iterations are as cheap.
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
    const auto [answer, badness] = judge_(impulses_);
    if (history_ != nullptr && badness < infinity) record(answer);
    if (iterations_ == 0) first_badness_ = badness;
    if (iterations_ == 0 || badness < least_badness_ || answer.is_converged) {
      least_badness_ = badness;
      best_ = answer;
    }
    const bool is_swept_enough =
        iterations_ >= settings.min_iterations || !is_sweeping(settings.method);
    if (badness == 0 || (answer.is_converged && is_swept_enough) ||
        iterations_ == settings.iterations)
      return true;
    if (settings.method > Method::pgs) return badness == infinity;
    return !(badness < 1e6 * first_badness_) && !begin_anew();
  }

  bool begin_anew() {
    constexpr int most_divergences = 8;
    if (divergences_ == most_divergences) return false;
    ++divergences_;
    task_.settings.omega /= 2;
    impulses_ = best_.impulses.cwiseQuotient(scaled_.scale);
    iteration_.reset();
    return true;
  }

  void record(const Answer& answer) {
    const auto active = [&](const Vector& impulses) {
      return task_.law.active_bounds(task_.law.project(impulses));
    };
    const std::vector<std::uint8_t> then = active(before_);
    const std::vector<std::uint8_t> now = active(impulses_);
    int changes = 0;
    for (std::size_t i = 0; i < now.size(); ++i) changes += now[i] != then[i] ? 1 : 0;
    history_->add({iterations_, sweeps_, seconds_, answer.error, answer.residual, changes},
                  answer.velocity);
  }

  History* history_;
  double sweeps_ = 0;
  ScaledProblem scaled_;
  Task task_;
  Judge judge_;
  std::unique_ptr<Iteration> iteration_;
  Vector impulses_;
  Vector before_;  ///< the last iteration
  int iterations_ = 0;
  int divergences_ = 0;
  double seconds_ = 0;
  Answer best_;
  double first_badness_ = 0;
  double least_badness_ = infinity;
};

/// Frictionless impulses are not unique, so they are found in one way whatever the method.
Vector estimate_loads(const ContactProblem& problem, const SolverSettings& settings,
                      Criterion criterion, const Vector& guess) {
  SolverSettings estimate = usual_settings(Method::accelerated, FrictionModel::none);
  estimate.iterations = criterion == Criterion::error ? 5000 : settings.iterations;
  estimate.tolerance = criterion == Criterion::error ? 1e-8 : settings.tolerance;
  return SolveLoop(problem, estimate, criterion, {}, nullptr).from(guess).impulses;
}

}  // namespace

Answer solve_contacts(const ContactProblem& problem, const SolverSettings& settings,
                      Criterion criterion, const Vector& guess, History* history) {
  const Vector loads = has_fixed_bounds(settings.friction_model)
                           ? estimate_loads(problem, settings, criterion, guess)
                           : Vector();
  Answer answer = SolveLoop(problem, settings, criterion, loads, history).from(guess);
  answer.loads = loads;
  return answer;
}

}  // namespace scree
