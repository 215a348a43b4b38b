// The momentum of the accelerated method, and its restart.
#pragma once

#include "kernels/math/scalar.hpp"

namespace scree {

/// Each sweep extrapolates the impulses by β times their last change. Velocities are evaluated with
/// only the fraction `damping` of that. At 1 this is Nesterov's method. A small value approaches
/// Chebyshev's iteration of the fourth kind, which may take three times the step, and so carries a
/// load further in a few sweeps; but it reduces the rest of the error more slowly.
class Momentum {
 public:
  explicit Momentum(float damping = 1) : damping_(damping) {}

  /// The factor on the step lengths in the next sweep.
  [[nodiscard]] float step_factor() const { return (1 + 2 * last_) / (1 + 2 * damping_ * last_); }
  /// The momentum left out of the velocities ÷ that included in them.
  [[nodiscard]] float unfelt() const { return 1 / damping_ - 1; }

  /// Advances by one sweep, and returns `damping` × β. Nesterov's is 0, 1/4, 2/5 and so on.
  float next() {
    const auto age = static_cast<float>(sweeps_++);
    last_ = age / (age + 2 + damping_);
    return damping_ * last_;
  }

  /// Restarts the momentum once the residual rises. Coulomb friction makes the problem unsymmetric,
  /// and a β near 1 then feeds an oscillation, so that more sweeps would give a worse answer.
  void note_residual(double residual) {
    // Early on the residual swings anyway, and the momentum is carrying the load down a deep bed.
    constexpr int least_sweeps = 100;
    least_residual_ = min(least_residual_, residual);
    if (sweeps_ < least_sweeps || !(residual > 2 * least_residual_)) return;
    sweeps_ = 0;
    least_residual_ = infinity;
  }

 private:
  float damping_;
  float last_ = 0;  ///< β
  int sweeps_ = 0;
  double least_residual_ = infinity;
};

}  // namespace scree
