// The convergence history of a solve: the curves that Preclik, Iglberger and Rüde plot in
// "Iterative Rigid Multibody Dynamics".
#pragma once

#include "src/methods/contact_problem.hpp"

namespace scree {

struct IterationRecord {
  int iteration = 0;
  double sweeps = 0;
  double seconds = 0;  ///< of the method alone, without these measurements
  double error = 0;
  double residual = 0;
  int active_changes = 0;  ///< the blocks that met or left a bound in this iteration
  double velocity_error = 0;
};

class ConvergenceHistory {
 public:
  void add(const IterationRecord& record, const Vector& velocity);
  /// The records, each with a `velocity_error`: its distance from the reference `velocity`, ÷
  /// `unit`.
  [[nodiscard]] std::vector<IterationRecord> against(const Vector& velocity, double unit) const;

 private:
  std::vector<IterationRecord> records_;
  std::vector<Vector> sketches_;
};

}  // namespace scree
