// The kernels that turn a set's springs into compliances, and measure the work that they do.
#pragma once

#include "kernels/contacts/contacts.hpp"
#include "kernels/math/fixed_point.hpp"
#include "kernels/solve/contact_arrays.hpp"

namespace scree {

/// What the two kernels below read of a contact point.
template <class Real>
struct LoadedSpring {
  Constraint<Real> contact;
  Spring<Real> spring;
  Vec3<Real> last;  ///< the impulse, with what cohesion adds to it
  Real gap;
  Real force;
  Real parting;

  /// The arrays hold the last step's impulses.
  SCREE_INLINE LoadedSpring(const ContactArrays& arrays, Index i)
      : contact(arrays.constraints.template get<Real>(i)),
        spring(arrays.springs.template get<Real>(i)),
        last(arrays.pressing(i, contact.normal)),
        gap(arrays.gaps.template get<Real>(i).value),
        force(dot(last, contact.normal)),
        parting(dot(spring.velocity, contact.normal)) {}

  [[nodiscard]] SCREE_INLINE Real slope(const SpringSettings& settings) const {
    return settings.slope(spring, gap, force, parting);
  }
  /// See `Spring::phase_squared`. It is that of the tangential vibration, which is the faster.
  [[nodiscard]] SCREE_INLINE Real phase_squared(Real slope) const {
    return 3 * slope / contact.step;
  }
};

/// Finds the largest `Spring::phase_squared`, as the bits of a float.
struct FindStiffestSpring {
  SpringSettings settings;
  ContactArrays arrays;
  Span<std::uint32_t> largest;

  template <class Real = float>
  SCREE_INLINE void operator()(Index slot) const {
    for (Index k = 0; k < arrays.points; ++k) {
      const LoadedSpring<Real> point(arrays, arrays.point(slot, k));
      const Real phase_squared = point.phase_squared(point.slope(settings));
      Lanes<Real>::raise(largest[0], phase_squared > 0 ? phase_squared : Real{});
    }
  }
};

struct FindCompliances {
  SpringSettings settings;
  ContactArrays arrays;
  Span<std::uint32_t> excess;  ///< the bits of the largest overlap that is not elastic

  template <class Real = float>
  SCREE_INLINE void operator()(Index slot) const {
    for (Index k = 0; k < arrays.points; ++k) {
      const Index i = arrays.point(slot, k);
      LoadedSpring<Real> point(arrays, i);
      Spring<Real>& spring = point.spring;
      const Real slope = point.slope(settings);
      spring.phase_squared = point.phase_squared(slope);
      spring.overlap = settings.elastic_part(spring, max(-point.gap, Real{}), point.force,
                                             point.parting, settings.last_step);
      arrays.springs.set(i, spring);
      Lanes<Real>::raise(excess[0], max(-point.gap - spring.overlap, Real{}));
      arrays.compliances.set(
          i, compliance_of(spring, point.contact, point.last, slope, settings.last_step));
    }
  }
};

/// The work and energy of the elastic contacts in a pass. The sums are in fixed point.
struct SpringWork {
  std::uint64_t work = 0;  ///< of their normal impulses, as far as the step does not resolve it
  std::uint64_t absolute_work = 0;  ///< the sum of the absolute values of the same terms
  std::uint64_t energy = 0;         ///< the elastic energy that they store
  float largest_vibration =
      0;  ///< the most energy of vibration in one contact that the step resolves
};

SCREE_INLINE SpringWork combine(const SpringWork& a, const SpringWork& b) {
  return {a.work + b.work, a.absolute_work + b.absolute_work, a.energy + b.energy,
          max(a.largest_vibration, b.largest_vibration)};
}

struct SumSpringWork {
  using Result = SpringWork;
  ContactArrays arrays;
  Span<const Member> members;
  Span<const Row> rows;  ///< none for the compression of an impact, which ends at rest
  double per_quantum;

  SCREE_INLINE SpringWork operator()(Index slot) const {
    SpringWork sum;
    for (Index k = 0; k < arrays.points; ++k) {
      const Index i = arrays.point(slot, k);
      const Spring<float> spring = arrays.springs.get(i);
      const float gap = arrays.gaps.get(i).value;
      const Constraint<float> contact = arrays.constraints.get(i);
      const double force = dot(arrays.impulses.get(i).impulse, contact.normal);
      const bool is_explicit = spring.phase_squared < 10;
      if ((force == 0 && !is_explicit) || !spring.is_elastic() ||
          !arrays.slots.is_first_copy(members, slot))
        continue;
      if (rows.size == 0) {
        sum.work += fixed(force * dot(contact.bias, contact.normal) / 2);
        continue;
      }
      const RowPair<float> ends = RowAccess<float>::both(rows, arrays.slots, slot);
      const float solved =
          dot(contact.bias + arrays.velocity(i, contact.normal, ends), contact.normal);
      const double parting = (dot(spring.velocity, contact.normal) + solved - max(gap, 0.0F)) / 2;
      // A contact that begins in this step feels its overlap only in the next.
      const double unfelt = is_explicit && 4 * spring.overlap < -solved ? -solved : 0;
      const double work =
          force * parting * min(20 * spring.phase_squared, 1.0F) -
          4 * spring.explicit_share() * spring.stiffness * square(unfelt) * root(unfelt);
      sum.work += fixed(work);
      sum.absolute_work += fixed(std::fabs(work));
      sum.energy += fixed(0.4 * force * spring.overlap);
      if (force > 0 && gap < 0 && spring.phase_squared < 3)
        sum.largest_vibration = max(vibration(spring, dot(spring.velocity, contact.normal), solved),
                                    sum.largest_vibration);
    }
    return sum;
  }

 private:
  /// A contact's energy of vibration: kinetic, plus that of the unbalanced part of its spring
  /// force.
  SCREE_INLINE static float vibration(const Spring<float>& spring, float before, float after) {
    const float slope = 1.5F * spring.stiffness * root(spring.overlap);
    const float unbalanced = square(spring.mass * (after - before)) / slope;
    return (spring.mass * before * before + min(unbalanced, slope * square(spring.overlap))) / 2;
  }
  [[nodiscard]] SCREE_INLINE std::uint64_t fixed(double energy) const {
    return to_fixed(clamp(energy * per_quantum, -0x1p60, 0x1p60));
  }
};

}  // namespace scree
