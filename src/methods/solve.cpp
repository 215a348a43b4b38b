#include "src/methods/solve.hpp"

#include <chrono>

#include "src/methods/iteration.hpp"

namespace scree {
namespace {

bool takes_plain_sweeps(Method method) { return method <= Method::cpg || method == Method::automatic; }

/// Judges scaled impulses in the problem's own units.
class Judge {
 public:
  Judge(const ContactProblem& problem, const ScaledProblem& scaled, const Task& task,
        const Vector& loads)
      : problem_(problem), scale_(scaled.scale), task_(task),
        is_coulomb_(task.settings.friction_model == FrictionModel::coulomb),
        law_(FrictionLaw(problem.blocks, is_coulomb_ ? FrictionModel::relaxed : task.settings.friction_model,
                         task.settings.facets).fixed_at(loads)) {}

  struct Verdict {
    Answer answer;
    double defect;  ///< the error's numerator, which impulses cannot lessen by growing
  };

  [[nodiscard]] Verdict operator()(const Vector& scaled) const {
    const Vector allowed = task_.law.project(scaled);
    Answer answer{.impulses = allowed.cwiseProduct(scale_)};
    answer.velocity = problem_.velocity(answer.impulses);
    const Vector speeds = task_.defect(allowed, answer.velocity.cwiseProduct(scale_)).cwiseQuotient(scale_);
    Vector shifted = answer.impulses - answer.velocity;
    for (const Block& block : problem_.blocks) {
      answer.residual = max(answer.residual, block.of(speeds).norm());
      // De Saxcé's term makes Coulomb's law a matter of the cone's nearest point.
      if (is_coulomb_ && block.kind == Block::Kind::contact)
        shifted[block.row] -= block.friction * block.of(answer.velocity).tail<2>().norm();
    }
    const double defect = (answer.impulses - law_.project(shifted)).norm();
    const double unit = max(problem_.free_velocity.norm(), max(answer.impulses.norm(), answer.velocity.norm()));
    answer.error = defect == 0 ? 0 : defect / unit;
    if (!scaled.allFinite() || !(unit < infinity) || !(defect < infinity)) {
      answer.error = answer.residual = infinity;
      return {answer, infinity};
    }
    return {answer, defect};
  }

 private:
  const ContactProblem& problem_;
  const Vector& scale_;
  const Task& task_;
  bool is_coulomb_;
  FrictionLaw law_;
};

class SolveLoop {
 public:
  SolveLoop(const ContactProblem& problem, const SolverSettings& settings, Criterion criterion,
            const Vector& loads, History* history)
      : criterion_(criterion), history_(history),
        scaled_(problem, settings.method == Method::pgj || (settings.method == Method::pgs && settings.subsolver == Subsolver::block)),
        task_{scaled_,
              FrictionLaw(scaled_.blocks, settings.friction_model, settings.facets)
                  .fixed_at(loads.size() == 0 ? loads : loads.cwiseQuotient(scaled_.scale)),
              settings, sweeps_},
        judge_(problem, scaled_, task_, loads) {}

  Answer from(const Vector& guess) {
    impulses_ = task_.law.project(guess.cwiseQuotient(scaled_.scale));
    before_ = impulses_;
    while (!judge() && iterations_ < task_.settings.iterations) {
      advance(min(stride(), task_.settings.iterations - iterations_));
    }
    best_.iterations = iterations_;
    best_.sweeps = sweeps_;
    best_.divergences = divergences_;
    return best_;
  }

 private:
  /// Judging costs about two sweeps, so it grows rarer.
  [[nodiscard]] int stride() const {
    const int least = history_ == nullptr && takes_plain_sweeps(task_.settings.method) ? 5 : 1;
    const bool is_costly = sweeps_ > 4.0 * iterations_ || !takes_plain_sweeps(task_.settings.method);
    return is_costly ? 1 : max(least, iterations_ / 50);
  }

  void advance(int count) {
    const auto began = std::chrono::steady_clock::now();
    if (!iteration_) iteration_ = begin_iteration(task_);
    for (int i = 1; i <= count; ++i) {
      if (i == count && history_ != nullptr) before_ = impulses_;
      iteration_->improve(impulses_);
    }
    iterations_ += count;
    seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  }

  /// Returns whether to stop.
  bool judge() {
    const SolverSettings& settings = task_.settings;
    auto [answer, defect] = judge_(impulses_);
    if (history_ != nullptr && defect < infinity) record(answer);
    const double badness = criterion_ == Criterion::error ? defect : answer.residual;
    answer.is_converged = (criterion_ == Criterion::error ? answer.error : answer.residual) <= settings.tolerance;
    const bool is_swept_enough = iterations_ >= settings.min_iterations || settings.method > Method::cpg;
    const bool is_done = answer.is_converged && is_swept_enough && settings.tolerance > 0;
    if (iterations_ == 0) first_badness_ = badness;
    if (iterations_ == 0 || badness < least_badness_ || answer.is_converged) {
      least_badness_ = badness;
      best_ = std::move(answer);
    }
    const bool blows_up = badness == infinity || (settings.method <= Method::pgs && badness > 1e6 * first_badness_ && badness > 1e3 * scaled_.free_velocity.cwiseQuotient(scaled_.scale).norm());
    return is_done || (blows_up && !begin_anew());
  }

  bool begin_anew() {
    constexpr int most_divergences = 8;
    if (task_.settings.method > Method::pgs || divergences_ == most_divergences) return false;
    ++divergences_;
    task_.settings.omega /= 2;
    impulses_ = best_.impulses.cwiseQuotient(scaled_.scale);
    iteration_.reset();
    return true;
  }

  void record(const Answer& answer) {
    const auto active = [&](const Vector& impulses) { return task_.law.active_bounds(task_.law.project(impulses)); };
    const std::vector<std::uint8_t> then = active(before_);
    const std::vector<std::uint8_t> now = active(impulses_);
    int changes = 0;
    for (std::size_t i = 0; i < now.size(); ++i) changes += now[i] != then[i] ? 1 : 0;
    history_->add({iterations_, sweeps_, seconds_, answer.error, answer.residual, changes}, answer.velocity);
  }

  Criterion criterion_;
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
Vector estimate_loads(const ContactProblem& problem, const SolverSettings& settings, Criterion criterion,
                      const Vector& guess) {
  SolverSettings estimate = usual_settings(Method::accelerated, FrictionModel::none);
  estimate.iterations = criterion == Criterion::error ? 5000 : settings.iterations;
  estimate.tolerance = criterion == Criterion::error ? 1e-8 : settings.tolerance;
  return SolveLoop(problem, estimate, criterion, {}, nullptr).from(guess).impulses;
}

}  // namespace

Answer solve_contacts(const ContactProblem& problem, const SolverSettings& settings, Criterion criterion,
                      const Vector& guess, History* history) {
  const Vector loads = has_fixed_bounds(settings.friction_model) ? estimate_loads(problem, settings, criterion, guess) : Vector();
  Answer answer = SolveLoop(problem, settings, criterion, loads, history).from(guess);
  answer.loads = loads;
  return answer;
}

}  // namespace scree
