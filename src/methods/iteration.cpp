#include "src/methods/iteration.hpp"

#include <array>

namespace scree {
namespace {

/// In the order of `Method`.
constexpr std::array iteration_factories{
    begin_accelerated,      begin_jacobi, begin_gauss_seidel, begin_conjugate_gradient,
    begin_minimal_residual, begin_newton, begin_multigrid,    begin_escalation};

/// The outer iteration of Preclik, Iglberger and Rüde. The inner method runs with fixed friction
/// bounds until they cause most of the defect. It then restarts with bounds from its current
/// impulses.
class OuterBounds final : public Iteration {
 public:
  explicit OuterBounds(const SolveTask& task) : task_(task), fixed_(task) {
    fixed_.settings.bounds = BoundUpdate::continuous;
  }

  void improve(Vector& impulses) override {
    if (!inner_ || is_due(impulses)) {
      fixed_.law = task_.law.fixed_at(impulses);
      inner_ = begin_iteration(fixed_);
    }
    inner_->improve(impulses);
  }

  [[nodiscard]] bool is_costly() const override { return inner_->is_costly(); }
  [[nodiscard]] bool may_stray() const override { return inner_->may_stray(); }

 private:
  bool is_due(const Vector& impulses) {
    if (task_.sweeps < next_test_) return false;
    const Vector velocity = task_.velocity(impulses);
    next_test_ = task_.sweeps + 5;
    return fixed_.defect(impulses, velocity).norm() <=
           0.3 * task_.defect(impulses, velocity).norm();
  }

  SolveTask task_;
  SolveTask fixed_;
  std::unique_ptr<Iteration> inner_;
  double next_test_ = 0;
};

}  // namespace

SolveTask SolveTask::by(Method method) const {
  return {problem, law, usual_settings(method, settings.friction_model), sweeps};
}

std::unique_ptr<Iteration> begin_iteration(const SolveTask& task) {
  if (task.settings.bounds == BoundUpdate::outer) return std::make_unique<OuterBounds>(task);
  return iteration_factories.at(static_cast<std::size_t>(task.settings.method))(task);
}

}  // namespace scree
