// Mass splitting: among how many contacts a grain's mass must be split for a Jacobi sweep to be
// stable.
//
// The number of contacts is always a safe factor, and is needed if all push the same way. Contacts
// all around a sphere act on different degrees of freedom, and may take longer steps. The factor is
// a bound on the largest eigenvalue of the sphere's 6×6 response to all its contacts, in units of a
// lone contact's. It follows from the sums of n and n nᵀ over the normals n, which two sweeps add
// up.
#pragma once

#include "kernels/math/tensor.hpp"
#include "kernels/solve/contact_arrays.hpp"

namespace scree {

/// What one contact adds to its end a. `turns` is 1 if it also resists turning.
///
/// | Sweep  | `linear`                                        | `spin`        |
/// | first  | n                                               | xx, yy and zz |
/// | second | resistances to turning; constraints off centre  | xy, yz and zx |
template <class Real>
SCREE_INLINE RowLanes<Real> normal_terms(bool is_first, bool is_central, const Vec3<Real>& n,
                                         Real turns) {
  if (is_first) return is_central ? RowLanes<Real>{n, scale(n, n)} : RowLanes<Real>{};
  if (is_central) return {{turns, Real{}, Real{}}, scale(n, {n.y, n.z, n.x})};
  return {{Real{}, dot(n, n) + turns, Real{}}, {}};
}

/// The mass-splitting factor, from the sums of the two sweeps.
template <class Real>
SCREE_INLINE Real splitting_factor(const RowLanes<Real>& first, const RowLanes<Real>& second) {
  constexpr float tangent = 1 / tangent_mobility;
  const Vec3<Real>& squares = first.spin;
  const Real count = squares.x + squares.y + squares.z;
  const Real mean = count * (1.0F / 3);
  const Vec3<Real> uneven = squares - Vec3<Real>{mean, mean, mean};
  // No eigenvalue of the sum of n nᵀ is further than this from their mean.
  const Real spread = root((dot(uneven, uneven) + 2 * dot(second.spin, second.spin)) * (2.0F / 3));

  const Real moving = tangent * count + (1 - tangent) * (mean + spread);
  const Real turning = spin_mobility * tangent * min(count, 2 * mean + spread) + second.linear.x;
  const Real coupling = spin_mobility * tangent * tangent * dot(first.linear, first.linear);
  return min(larger_eigenvalue(moving, turning, coupling), count + second.linear.x) +
         second.linear.y;
}

struct FindSplittingFactors {
  Span<const Row> firsts;
  Span<const Row> seconds;
  Span<float> factors;

  template <class Real = float>
  SCREE_INLINE void operator()(Index first) const {
    Index rows[Lanes<Real>::count];
    for (Index lane = 0; lane < Lanes<Real>::count; ++lane)
      rows[lane] = min(first + lane, factors.size - 1);
    const Real factor = splitting_factor(RowAccess<Real>::gather(firsts, rows),
                                         RowAccess<Real>::gather(seconds, rows));
    for (Index lane = 0; lane < Lanes<Real>::count; ++lane)
      factors[rows[lane]] = Lanes<Real>::get(factor, lane);
  }
};

}  // namespace scree
