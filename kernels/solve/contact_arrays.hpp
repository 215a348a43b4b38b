// A set of contacts as the sweeps read it.
//
// A slot has two ends, and `points` contact points between them: one for two spheres, and up to
// four for a manifold. A smaller manifold is padded with points that have no normal, and never get
// an impulse.
#pragma once

#include "kernels/bonds/beam.hpp"
#include "kernels/contacts/sphere_lanes.hpp"
#include "kernels/detect/member.hpp"
#include "kernels/solve/cohesion.hpp"
#include "kernels/solve/hertz.hpp"

namespace scree {

/// The offsets of the rows of a slot's two ends, in units of eight bytes, by which a processor can
/// scale an address.
template <class Word>
struct Ends {
  static constexpr Index unit = 8;
  static constexpr Index units_a_row = sizeof(Row) / unit;

  Word a;
  Word b;
};

/// Which contact a slot holds. A CPU may have it in several slots, of which one is the original.
struct SlotSource {
  // An end is foreign if its loads are added up in another slot, or with those of a named body.
  static constexpr Index foreign_a = 1U << 31U;
  static constexpr Index foreign_b = 1U << 30U;
  static constexpr Index copy = 1U << 29U;
  static constexpr Index most_numbers = copy;

  Index word;

  [[nodiscard]] SCREE_INLINE Index number() const { return word % most_numbers; }
  [[nodiscard]] SCREE_INLINE bool is_original() const { return (word & copy) == 0; }
};

/// The ends and the source contact of each slot.
struct Slots {
  Packed<Ends, Index> ends;
  Span<const SlotSource> sources;

  [[nodiscard]] SCREE_INLINE Pair pair(Index slot) const {
    const Ends<Index> both = ends.get(slot);
    return {both.a / Ends<Index>::units_a_row, both.b / Ends<Index>::units_a_row};
  }
  /// True for exactly one slot of each contact, over all ranks.
  [[nodiscard]] SCREE_INLINE bool is_first_copy(Span<const Member> members, Index slot) const {
    return sources[slot].is_original() && scree::is_first_copy(members, pair(slot));
  }
};

SCREE_INLINE Ends<Index> ends_of(Pair pair) {
  return {pair.a * Ends<Index>::units_a_row, pair.b * Ends<Index>::units_a_row};
}

/// What external forces do to a contact's velocity along its normal.
template <class Real>
struct Forcing {
  Real excess;  ///< the free-flight velocity minus that at the start of the step
  Real gain;    ///< the change during the step, from bodies in free flight
};

struct ContactArrays {
  Slots slots;
  Index points = 1;
  /// The size of each manifold, at the index of its first point. Empty for pairs of spheres.
  Span<const std::uint8_t> manifold_sizes;

  Packed<Constraint> constraints;
  Packed<Iterate> impulses;
  Packed<Single> gaps;  ///< ÷ the step
  // Each of the rest is empty where no contact needs it.
  Packed<LeverArms> levers;  ///< empty if both ends are spheres
  Packed<TurningConstraint> turnings;
  Packed<Iterate> torques;
  Packed<Cohesion> cohesions;
  Packed<Single> restitutions;
  Packed<Forcing> forcings;  ///< only with restitution and lever arms, as all grains fall alike
  Packed<Spring> springs;
  Packed<Compliance> compliances;  ///< only in the velocity pass
  Packed<Beam> beams;              ///< only if the slots are bonds

  /// The velocity of a's surface relative to b's.
  template <class Real>
  [[nodiscard]] SCREE_INLINE Vec3<Real> velocity(Index i, const Vec3<Real>& normal,
                                                 const RowPair<Real>& ends) const {
    if (!levers.empty()) return levers.template get<Real>(i).velocity(ends);
    return ends.a.linear - ends.b.linear + cross(normal, ends.a.spin + ends.b.spin);
  }
  /// The impulse that presses the surfaces together, which cohesion adds to.
  template <class Real>
  [[nodiscard]] SCREE_INLINE Vec3<Real> pressing(Index i, const Vec3<Real>& normal) const {
    const Vec3<Real> impulse = impulses.template get<Real>(i).trial;
    return cohesions.empty() ? impulse : impulse + normal * cohesions.template get<Real>(i).pull;
  }
  /// The lever arms of a point. For two spheres they follow from the normal.
  template <class Real = float>
  [[nodiscard]] SCREE_INLINE LeverArms<Real> levers_of(Index i) const {
    const Vec3<Real> normal = constraints.template get<Real>(i).normal;
    return levers.empty() ? LeverArms<Real>{-normal, normal} : levers.template get<Real>(i);
  }

  /// Where a slot's k-th point is. The points of one pack of slots lie in packs that follow each
  /// other.
  [[nodiscard]] SCREE_INLINE Index point(Index slot, Index k) const {
    if (points == 1) return slot;
    const Index width = constraints.is_interleaved ? pack_size : 1;
    const Index lane = slot & (width - 1);
    return (slot - lane) * points + k * width + lane;
  }

  /// The index of that point among the contacts, or `no_index` if it is padding.
  [[nodiscard]] SCREE_INLINE Index number(Index slot, Index k) const {
    const Index first = slots.sources[slot].number();
    return k == 0 || k < manifold_sizes[first] ? first + k : no_index;
  }
};

/// Reads the rows of a contact's ends. The SIMD specialisation is in kernels/simd/gathers.hpp.
template <class Real>
struct RowAccess;

template <>
struct RowAccess<float> {
  SCREE_INLINE static EndLanes<float> ends(const Slots& slots, Index slot) {
    const Pair pair = slots.pair(slot);
    return {{pair.a}, {pair.b}};
  }

  SCREE_INLINE static RowLanes<float> gather(Span<const Row> rows, const Index* numbers) {
    const Row row = rows[numbers[0]];
    return {row.linear, row.spin};
  }

  SCREE_INLINE static RowPair<float> both(Span<const Row> rows, const Slots& slots, Index slot) {
    const EndLanes<float> at = ends(slots, slot);
    return {gather(rows, at.a), gather(rows, at.b)};
  }

  /// The difference of the two ends' velocities, and the sum of their spins.
  SCREE_INLINE static RowLanes<float> relative(Span<const Row> rows, const Slots& slots,
                                               Index slot) {
    const auto [a, b] = both(rows, slots, slot);
    return {a.linear - b.linear, a.spin + b.spin};
  }
};

}  // namespace scree
