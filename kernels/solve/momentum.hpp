// Nesterov's momentum, and when to let go of it.
#pragma once

#include "kernels/math/scalar.hpp"

namespace scree {

/// Coulomb friction makes the problem unsymmetric, and momentum that nears 1 then feeds an
/// oscillation: more sweeps would give a worse answer. So it begins anew once the residual rises.
class Momentum {
 public:
  /// That of the next sweep: 0, 1/4, 2/5 and so on.
  float next() {
    const auto age = static_cast<float>(sweeps_++);
    return age / (age + 3);
  }

  void note_residual(double residual) {
    // A young momentum makes the residual swing too, and is what carries a load down a deep bed.
    constexpr int least_sweeps = 100;
    least_residual_ = min(least_residual_, residual);
    if (sweeps_ >= least_sweeps && residual > 2 * least_residual_) *this = {};
  }

 private:
  int sweeps_ = 0;
  double least_residual_ = infinity;
};

}  // namespace scree
