// The momentum of the accelerated method, and when to let go of it.
#pragma once

#include "kernels/math/scalar.hpp"

namespace scree {

/// Each sweep carries the impulses further by β times their last change, of which the bodies feel
/// only the share `damping`. With all of it this is Nesterov's method. With little it nears
/// Chebyshev's iteration of the fourth kind, which may take three times the step, and so carries a
/// load further in a few sweeps; but it is slower to quiet the rest of the error.
class Momentum {
 public:
  explicit Momentum(float damping = 1) : damping_(damping) {}

  /// By how much the step may be lengthened in the sweep that comes.
  [[nodiscard]] float step_factor() const { return (1 + 2 * last_) / (1 + 2 * damping_ * last_); }
  /// The momentum that the bodies do not feel ÷ that which they do.
  [[nodiscard]] float unfelt() const { return 1 / damping_ - 1; }

  /// What they feel after that sweep. Nesterov's is 0, 1/4, 2/5 and so on.
  float next() {
    const auto age = static_cast<float>(sweeps_++);
    last_ = age / (age + 2 + damping_);
    return damping_ * last_;
  }

  /// Coulomb friction makes the problem unsymmetric, and momentum that nears 1 then feeds an
  /// oscillation: more sweeps would give a worse answer. So it begins anew once the residual rises.
  void note_residual(double residual) {
    // A young momentum makes the residual swing too, and is what carries a load down a deep bed.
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
