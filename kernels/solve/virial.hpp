// The kernels of stress control in a periodic cell.
//
// Along an axis k that holds a stress σ, the cell's rate of extension L is one more velocity of the
// problem, with an inertia M. A contact with the impulse γ and the branch vector b, from end b's
// centre to end a's, adds γₖ bₖ to the momentum M L. The stress takes σ V h from it, with V the
// volume and h the step. In turn L adds L bₖ to the contact's velocity. The sum of γ bᵀ, the
// virial, is the mean stress times V h.
#pragma once

#include "kernels/impact/impact.hpp"
#include "kernels/math/fixed_point.hpp"
#include "kernels/solve/contact_arrays.hpp"

namespace scree {

/// The virial, in fixed point so that the order of its terms cannot matter.
struct Virial {
  static constexpr Index words = 7;

  Vec3<std::uint64_t> normal;
  Vec3<std::uint64_t> shear;  ///< xy, xz and yz
  std::uint64_t loaded_contacts = 0;
};
static_assert(sizeof(Virial) == Virial::words * sizeof(std::uint64_t));

SCREE_INLINE Virial combine(const Virial& a, const Virial& b) {
  return {a.normal + b.normal, a.shear + b.shear, a.loaded_contacts + b.loaded_contacts};
}

SCREE_INLINE Vec3d from_fixed(const Vec3<std::uint64_t>& words) {
  return {from_fixed(words.x), from_fixed(words.y), from_fixed(words.z)};
}

/// Converts the terms of the virial to fixed point.
struct VirialScale {
  float per_quantum = 0;
  float most_quanta = 0;  ///< of one term, so that no sum can overflow

  /// `branch` is in quanta for each unit of impulse.
  [[nodiscard]] SCREE_INLINE Virial normal_terms(const Vec3f& impulse, const Vec3f& branch) const {
    return {whole(scale(impulse, branch))};
  }
  [[nodiscard]] SCREE_INLINE Virial terms(const Vec3f& impulse, const Vec3f& branch) const {
    const auto [x, y, z] = impulse;
    const Vec3f shear{x * branch.y + y * branch.x, x * branch.z + z * branch.x,
                      y * branch.z + z * branch.y};
    return {whole(scale(impulse, branch)), whole(shear * 0.5F)};
  }

 private:
  [[nodiscard]] SCREE_INLINE Vec3<std::uint64_t> whole(const Vec3f& quanta) const {
    const auto of = [&](float value) {
      const float bounded = value < most_quanta ? max(value, -most_quanta) : most_quanta;
      return static_cast<std::uint64_t>(static_cast<std::int64_t>(bounded));
    };
    return {of(quanta.x), of(quanta.y), of(quanta.z)};
  }
};

/// The branch vector of a slot, and its weight in the virial.
template <class Real>
struct Branch {
  Vec3<Real> offset;
  Real weight;  ///< 1 ÷ the quantum in the first copy of a contact, and 0 in the others
};

struct FindBranches {
  Slots slots;
  Span<const Sphere> spheres;
  Span<const Member> members;
  float per_quantum;
  Packed<Branch> branches;

  SCREE_INLINE void operator()(Index slot) const {
    const Pair pair = slots.pair(slot);
    branches.set(slot, Branch<float>{to_float(spheres[pair.a].centre - spheres[pair.b].centre),
                                     slots.is_first_copy(members, slot) ? per_quantum : 0});
  }
};

/// Sums the contacts' virial. Unless `is_whole`, it sums only the `normal` part, as a sweep needs.
template <bool is_whole>
struct SumVirial {
  using Result = Virial;
  ContactArrays arrays;
  Packed<Branch> branches;
  VirialScale quanta;

  SCREE_INLINE Virial operator()(Index slot) const {
    const Branch<float> branch = branches.get(slot);
    Virial sum;
    for (Index k = 0; k < arrays.points; ++k) {
      const Vec3f impulse = arrays.impulses.get(arrays.point(slot, k)).trial;
      if constexpr (is_whole) {
        sum = combine(sum, quanta.terms(impulse, branch.offset * branch.weight));
        sum.loaded_contacts += branch.weight > 0 && !(impulse == Vec3f{}) ? 1 : 0;
      } else {
        sum = combine(sum, quanta.normal_terms(impulse, branch.offset * branch.weight));
      }
    }
    return sum;
  }
};

struct SumImpactVirial {
  using Result = Virial;
  Span<const Impact> impacts;
  VirialScale quanta;

  SCREE_INLINE Virial operator()(Index i) const {
    const Impact& impact = impacts[i];
    return quanta.terms(impact.impulse,
                        to_float(impact.a.centre - impact.b.centre) * quanta.per_quantum);
  }
};

/// Sums the kinetic part of the virial, m v vᵀ h. Without it, an oscillating cell would heat a gas.
struct SumKineticVirial {
  using Result = Virial;
  Rules rules;
  Span<const Sphere> spheres;
  Span<const Member> members;
  VirialScale quanta;

  SCREE_INLINE Virial operator()(Index row) const {
    const Sphere& sphere = spheres[row];
    if (!members[row].is_owned() || sphere.is_vacant()) return {};
    const auto mass = static_cast<float>(rules.mass(sphere.group, sphere.radius));
    return quanta.terms(sphere.velocity * mass,
                        sphere.velocity * (static_cast<float>(rules.kick) * quanta.per_quantum));
  }
};

/// Adds up partial virials, on one thread.
struct AddVirials {
  Span<const Virial> parts;
  Span<Virial> total;

  SCREE_INLINE void operator()(Index /*thread*/) const {
    Virial sum;
    for (Index i = 0; i < parts.size; ++i) sum = combine(sum, parts[i]);
    total[0] = sum;
  }
};

/// The stress controller: how the virial changes the rates of extension from those planned for the
/// step.
struct CellServo {
  Vec3d mobility;   ///< the change for a unit of virial; 0 along an axis with a prescribed rate
  Vec3d untouched;  ///< the change if no contact acted
  Vec3d least;
  Vec3d most;

  [[nodiscard]] SCREE_INLINE Vec3f response(const Vec3d& virial) const {
    return to_float(lowest(highest(untouched + scale(mobility, virial), least), most));
  }
};

/// The controller's change of the rates of extension.
struct CellResponse {
  Vec3f whole;  ///< the total, which the contacts' biases include
  Vec3f last_change;
};

/// Updates the CellResponse from the virial, on one thread.
struct MoveCell {
  CellServo servo;
  double quantum;
  Span<const Virial> virial;
  Span<CellResponse> response;

  SCREE_INLINE void operator()(Index /*thread*/) const {
    const Vec3f whole = servo.response(from_fixed(virial[0].normal) * quantum);
    response[0] = {whole, whole - response[0].whole};
  }
};

/// Adds the last change of the cell's rates to the contacts' biases.
struct FollowCell {
  ContactArrays arrays;
  Packed<Branch> branches;
  Span<const CellResponse> response;

  template <class Real = float>
  SCREE_INLINE void operator()(Index slot) const {
    const Vec3<Real> flow =
        Triangular<float>{response[0].last_change} * branches.template get<Real>(slot).offset;
    for (Index k = 0; k < arrays.points; ++k) {
      const Index i = arrays.point(slot, k);
      Constraint<Real> contact = arrays.constraints.template get<Real>(i);
      contact.bias += flow;
      arrays.constraints.set(i, contact);
    }
  }
};

}  // namespace scree
