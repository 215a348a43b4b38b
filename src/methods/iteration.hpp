// What every method is to the loop that runs it. Adding one takes a file, and a line in one table.
#pragma once

#include <memory>

#include "src/methods/friction_law.hpp"

namespace scree {

/// What a method works on. The problem is scaled, and outlives it.
struct Task {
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
  /// r − P(r − u), which is zero for a solution.
  [[nodiscard]] Vector defect(const Vector& impulses, const Vector& velocities) const {
    return impulses - law.project(impulses - velocities);
  }
  /// The same with another method, and with its usual settings.
  [[nodiscard]] Task by(Method method) const;
};

class Iteration {
 public:
  virtual ~Iteration() = default;
  /// Takes one step. `impulses` are those that it left last time, if this is not the first, and
  /// need not be allowed ones.
  virtual void improve(Vector& impulses) = 0;
  /// Whether its steps take far longer than the sweeps that they count.
  [[nodiscard]] virtual bool is_costly() const { return false; }
  /// Whether its last step may have made the answer much worse.
  [[nodiscard]] virtual bool may_stray() const { return false; }
};

/// The method that the task's settings name.
std::unique_ptr<Iteration> begin_iteration(const Task& task);

std::unique_ptr<Iteration> begin_jacobi(const Task& task);
std::unique_ptr<Iteration> begin_accelerated(const Task& task);
std::unique_ptr<Iteration> begin_gauss_seidel(const Task& task);
std::unique_ptr<Iteration> begin_conjugate_gradient(const Task& task);
std::unique_ptr<Iteration> begin_minimal_residual(const Task& task);
std::unique_ptr<Iteration> begin_newton(const Task& task);
std::unique_ptr<Iteration> begin_multigrid(const Task& task);
std::unique_ptr<Iteration> begin_escalation(const Task& task);

}  // namespace scree
