// The interface between an iterative method and the loop that runs it. A new method takes one file,
// and a line in the table in iteration.cpp.
#pragma once

#include <memory>

#include "src/methods/friction_law.hpp"

namespace scree {

/// The inputs of a method. The problem is a scaled one, and must outlive the task.
struct SolveTask {
  const ContactProblem& problem;
  FrictionLaw law;
  SolverSettings settings;
  double& sweeps;  ///< counts the passes over W

  [[nodiscard]] Vector change(const Vector& impulses) const {
    ++sweeps;
    return problem.change(impulses);
  }
  [[nodiscard]] Vector velocity(const Vector& impulses) const {
    return change(impulses) + problem.free_velocity;
  }
  /// The natural residual r − P(r − u), which is zero at a solution.
  [[nodiscard]] Vector defect(const Vector& impulses, const Vector& velocities) const {
    return impulses - law.project(impulses - velocities);
  }
  /// The same task for another method, with that method's default settings.
  [[nodiscard]] SolveTask by(Method method) const;
};

/// An iterative method, with the state that it keeps between iterations.
class Iteration {
 public:
  virtual ~Iteration() = default;
  /// Takes one iteration. After the first, `impulses` are the result of the previous call. They
  /// need not be feasible.
  virtual void improve(Vector& impulses) = 0;
  /// Whether an iteration takes far longer than the sweeps that it counts.
  [[nodiscard]] virtual bool is_costly() const { return false; }
  /// Whether the last iteration may have made the solution much worse.
  [[nodiscard]] virtual bool may_stray() const { return false; }
};

/// Creates the method that the task's settings name.
std::unique_ptr<Iteration> begin_iteration(const SolveTask& task);

std::unique_ptr<Iteration> begin_jacobi(const SolveTask& task);
std::unique_ptr<Iteration> begin_accelerated(const SolveTask& task);
std::unique_ptr<Iteration> begin_gauss_seidel(const SolveTask& task);
std::unique_ptr<Iteration> begin_conjugate_gradient(const SolveTask& task);
std::unique_ptr<Iteration> begin_minimal_residual(const SolveTask& task);
std::unique_ptr<Iteration> begin_newton(const SolveTask& task);
std::unique_ptr<Iteration> begin_multigrid(const SolveTask& task);
std::unique_ptr<Iteration> begin_escalation(const SolveTask& task);

}  // namespace scree
