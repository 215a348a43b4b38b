// How a free body turns when its inertia is not the same about every axis.
#pragma once

#include "kernels/math/tensor.hpp"

namespace scree {

/// The orientation after `time`, of a body whose angular momentum in the world stays `momentum`.
///
/// Each substep is the exponential map about the mean of its first and last angular velocity. In
/// body axes the momentum then changes at right angles to that velocity, so energy is conserved
/// too, however fast the spin.
SCREE_NOINLINE Quaternion tumbled(Quaternion orientation, const Tensor& inverse_inertia,
                                  const Vec3d& momentum, double time) {
  constexpr int most_substeps = 256;
  constexpr int most_iterations = 30;
  // The iteration converges at about half this rate.
  const double stiffness = time * length(momentum) * largest_row_sum(inverse_inertia);
  const int substeps = 1 + static_cast<int>(min(2 * stiffness, most_substeps - 1.0));
  for (int substep = 0; substep < substeps; ++substep) {
    const Vec3d first = rotate(inverse(orientation), momentum);
    Vec3d last = first;
    Quaternion turn;
    for (int iteration = 0; iteration < most_iterations; ++iteration) {
      turn = turned({}, inverse_inertia * (first + last) * (time / (2 * substeps)));
      const Vec3d change = rotate(inverse(turn), first) - last;
      last += change;
      if (dot(change, change) <= 1e-26 * dot(first, first)) break;
    }
    orientation = normalised(orientation * turn);
  }
  return orientation;
}

}  // namespace scree
