// The convergence history of a solve: the curves that Preclik, Iglberger and Rüde plot in
// "Iterative Rigid Multibody Dynamics".
#pragma once

#include "src/methods/contact_problem.hpp"

namespace scree {

struct Milestone {
  int iteration = 0;
  double sweeps = 0;
  double seconds = 0;  ///< of the method alone, without these measurements
  double error = 0;
  double residual = 0;
  int active_changes = 0;  ///< the blocks that met or left a bound in this iteration
  double velocity_error = 0;
};

class History {
 public:
  void add(const Milestone& milestone, const Vector& velocity);
  /// The records, each with a `velocity_error`: its distance from the reference `velocity`, ÷
  /// `unit`.
  [[nodiscard]] std::vector<Milestone> against(const Vector& velocity, double unit) const;

 private:
  std::vector<Milestone> milestones_;
  std::vector<Vector> sketches_;
};

}  // namespace scree
