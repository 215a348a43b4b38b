// The work that a set's impulses do on the bodies.
#pragma once

#include "kernels/math/exact_sum.hpp"
#include "kernels/solve/contact_arrays.hpp"

namespace scree {

/// An ExactSum of terms of either sign.
struct SignedSum {
  ExactSum above;
  ExactSum below;

  SCREE_INLINE static SignedSum of(double term) { return {ExactSum(term), ExactSum(-term)}; }
  [[nodiscard]] double value() const { return above.value() - below.value(); }
};

SCREE_INLINE SignedSum combine(const SignedSum& a, const SignedSum& b) {
  return {combine(a.above, b.above), combine(a.below, b.below)};
}

/// The terms of the energy check. Let impulses P change the contact velocities u by W P. Then α P
/// adds the kinetic energy α P·u + α² P·W P / 2, besides the work of moving walls.
struct ImpulseWork {
  SignedSum linear;     ///< P·u
  SignedSum quadratic;  ///< P·W P

  /// The largest α up to 1 that adds no energy.
  [[nodiscard]] double safe_share() const {
    const double twice_taken = -2 * linear.value();
    return quadratic.value() > twice_taken ? max(twice_taken / quadratic.value(), 0.0) : 1;
  }
};

SCREE_INLINE ImpulseWork combine(const ImpulseWork& a, const ImpulseWork& b) {
  return {combine(a.linear, b.linear), combine(a.quadratic, b.quadratic)};
}

struct SumWork {
  using Result = ImpulseWork;
  ContactArrays arrays;
  Span<const Member> members;
  Span<const Row> rows;
  Span<const Sphere> spheres;
  Vec3d cell_mobility;  ///< a cell that holds a stress takes up energy too

  SCREE_INLINE ImpulseWork operator()(Index slot) const {
    if (!arrays.slots.is_first_copy(members, slot)) return {};
    const RowPair<float> ends = RowAccess<float>::both(rows, arrays.slots, slot);
    double linear = 0;
    double quadratic = 0;
    const auto add = [&](const Vec3f& impulse, const Vec3f& before, const Vec3f& change) {
      linear += dot(to_double(impulse), to_double(before));
      quadratic += dot(to_double(impulse), to_double(change));
    };
    for (Index k = 0; k < arrays.points; ++k) {
      const Index i = arrays.point(slot, k);
      const Constraint<float> contact = arrays.constraints.get(i);
      add(arrays.impulses.get(i).impulse, contact.bias, arrays.velocity(i, contact.normal, ends));
      if (!(cell_mobility == Vec3d{})) {
        const auto [a, b] = arrays.slots.pair(slot);
        const Vec3d virial =
            scale(to_double(arrays.impulses.get(i).impulse), spheres[a].centre - spheres[b].centre);
        quadratic += dot(virial, scale(virial, cell_mobility));
      }
      if (arrays.turnings.empty()) continue;
      const TurningConstraint<float> turning = arrays.turnings.get(i);
      add(arrays.torques.get(i).impulse, turning.bias, turning.velocity(ends));
    }
    return {SignedSum::of(linear), SignedSum::of(quadratic)};
  }
};

}  // namespace scree
