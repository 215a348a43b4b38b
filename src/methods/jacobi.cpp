// The kernels' two methods, plain and accelerated projected Jacobi, for a problem in matrix form.
#include "kernels/solve/momentum.hpp"
#include "src/methods/iteration.hpp"

namespace scree {
namespace {

class Jacobi final : public Iteration {
 public:
  explicit Jacobi(const SolveTask& task) : task_(task) {}

  void improve(Vector& impulses) override {
    const SolverSettings& settings = task_.settings;
    impulses -= settings.lambda * task_.defect(impulses, settings.omega * task_.velocity(impulses));
  }

 private:
  SolveTask task_;
};

/// Step lengths that take the place of mass splitting. Gershgorin's bound gives a safe one for each
/// block. All are then lengthened by one factor, from a power iteration for the largest eigenvalue.
Vector safe_steps(const SolveTask& task) {
  const ContactProblem& problem = task.problem;
  const Vector shares = problem.response.cwiseAbs() * Vector::Ones(problem.size());
  Vector steps = problem.jacobian.cwiseAbs() * shares;
  for (const RowBlock& block : problem.blocks)
    block.put(Eigen::Vector3d::Constant(1 / max(block.of(steps).maxCoeff(), 1.0)), steps);

  Vector mode = Vector::LinSpaced(problem.size(), 1, problem.size()).array().square().sin();
  for (int power = 0; power < 15; ++power)
    mode = steps.cwiseProduct(task.change(mode.normalized()));
  const double largest_eigenvalue = clamp(1.15 * mode.norm(), 0.1, 1.0);
  return (steps * (task.settings.omega / largest_eigenvalue)).cwiseMin(1);
}

class AcceleratedJacobi final : public Iteration {
 public:
  explicit AcceleratedJacobi(const SolveTask& task) : task_(task), steps_(safe_steps(task)) {}

  void improve(Vector& impulses) override {
    if (count_++ == 0) trial_ = impulses;
    const Vector next = task_.law.project(trial_ - steps_.cwiseProduct(task_.velocity(trial_)));
    if (count_ % 10 == 0) momentum_.note_residual((next - trial_).cwiseQuotient(steps_).norm());
    trial_ = next + (next - impulses) * double{momentum_.next()};
    impulses = next;
  }

 private:
  SolveTask task_;
  Vector steps_;
  Vector trial_;
  Momentum momentum_;
  int count_ = 0;
};

}  // namespace

std::unique_ptr<Iteration> begin_jacobi(const SolveTask& task) {
  return std::make_unique<Jacobi>(task);
}

std::unique_ptr<Iteration> begin_accelerated(const SolveTask& task) {
  return std::make_unique<AcceleratedJacobi>(task);
}

}  // namespace scree
