// Gathers and scatters between the rows of bodies and the SIMD lanes of a batch of contacts.
#pragma once

#include "kernels/simd/batches.hpp"
#include "kernels/solve/contact_arrays.hpp"

namespace scree {

/// The signs of end b's Row in a contact: its velocity is subtracted, and its spin is added.
inline constexpr Eight mirror{-1, -1, -1, 0, 1, 1, 1, 0};

/// The offset of each lane's row, in the units of Ends. Offsets are read one at a time, which is
/// faster from memory than from a register.
struct RowPlaces {
  const Index* units;

  /// Forces the compiler to read the offsets from `memory`.
  SCREE_INLINE static RowPlaces in_memory(BatchBits& memory) {
    asm("" : "+m"(memory));
    return {reinterpret_cast<const Index*>(&memory)};
  }

  SCREE_INLINE static Eight& at(Span<const Row> rows, std::size_t place) {
    assert(place / Ends<Index>::units_a_row < rows.size);
    auto* bytes = reinterpret_cast<char*>(const_cast<Row*>(rows.data));
    return *reinterpret_cast<Eight*>(bytes + place * Ends<Index>::unit);
  }

  [[nodiscard]] SCREE_INLINE Bundle bundle(Span<const Row> rows, std::size_t i) const {
    return bundle_of(at(rows, units[i]), at(rows, units[i + lanes - bundles]));
  }

  template <class Change>
  SCREE_INLINE void update(Span<Row> rows, std::size_t lane, const Change& change) const {
    std::size_t place = units[lane];
    const Eight changed = change(at(rows, place));
    asm("" : "+r"(place));  // stops the compiler from computing the shared address
    at(rows, place) = changed;
  }
};

SCREE_INLINE Ends<RowPlaces> places_in(const Slots& slots, Index slot) {
  return {{slots.ends.at(slot, 0)}, {slots.ends.at(slot, 1)}};
}

template <>
struct RowAccess<Floats> {
  SCREE_INLINE static EndLanes<Floats> ends(const Slots& slots, Index slot) {
    const Ends<BatchBits> at = slots.ends.get<BatchBits>(slot);
    const Ends<BatchBits> rows{at.a / Ends<Index>::units_a_row, at.b / Ends<Index>::units_a_row};
    EndLanes<Floats> ends;
    std::memcpy(&ends, &rows, sizeof ends);
    asm("" : "+m"(ends));
    return ends;
  }

  SCREE_INLINE static RowLanes<Floats> gather(Span<const Row> rows, const RowPlaces& places) {
    Bundle all[bundles];
    SCREE_UNROLL
    for (std::size_t i = 0; i < bundles; ++i) all[i] = places.bundle(rows, i);
    return to_lanes(all);
  }

  SCREE_INLINE static RowLanes<Floats> gather(Span<const Row> rows, const Index* numbers) {
    BatchBits each;
    std::memcpy(&each, numbers, sizeof each);
    each *= Ends<Index>::units_a_row;
    return gather(rows, RowPlaces::in_memory(each));
  }

  SCREE_INLINE static RowPair<Floats> both(Span<const Row> rows, const Slots& slots, Index slot) {
    const auto [a, b] = places_in(slots, slot);
    return {gather(rows, a), gather(rows, b)};
  }

  SCREE_INLINE static RowLanes<Floats> relative(Span<const Row> rows, const Slots& slots,
                                                Index slot) {
    const auto [a, b] = places_in(slots, slot);
    Bundle all[bundles];
    SCREE_UNROLL
    for (std::size_t i = 0; i < bundles; ++i)
      all[i] = plus_signed(a.bundle(rows, i), b.bundle(rows, i), bundle_of(mirror, mirror));
    return to_lanes(all);
  }
};

/// Adds loads to the sums of the ends, lane by lane. Those on a foreign end go to a waste row.
class LoadScatter {
 public:
  SCREE_INLINE LoadScatter(Span<Row> sums, Index first_waste_row) : sums_(sums) {
    for (Index lane = 0; lane < lanes; ++lane) waste_[lane] = ends_of({first_waste_row + lane}).a;
  }

  SCREE_INLINE void add(const Slots& slots, Index slot, const RowLanes<Floats>& mirrored) const {
    Ends<BatchBits> spare;
    const auto [a, b] = targets(slots, slot, spare);
    Bundle loads[bundles];
    to_rows(mirrored, loads);
    SCREE_UNROLL
    for (std::size_t i = 0; i < lanes; ++i) {
      const Eight load = row_of(loads[i % bundles], i >= bundles);
      a.update(sums_, i, [&](Eight sum) SCREE_INLINE_LAMBDA { return sum + load; });
      b.update(sums_, i, [&](Eight sum) SCREE_INLINE_LAMBDA {
        return plus_signed<EightFloats>(sum, load, mirror);
      });
    }
  }

  SCREE_INLINE void add(const Slots& slots, Index slot, const RowPair<Floats>& loads) const {
    Ends<BatchBits> spare;
    const auto [a, b] = targets(slots, slot, spare);
    Bundle on_a[bundles];
    Bundle on_b[bundles];
    to_rows(loads.a, on_a);
    to_rows(loads.b, on_b);
    SCREE_UNROLL
    for (std::size_t i = 0; i < lanes; ++i) {
      const auto plus = [&](const Bundle* all) SCREE_INLINE_LAMBDA {
        return [load = row_of(all[i % bundles], i >= bundles)](Eight sum)
                   SCREE_INLINE_LAMBDA { return sum + load; };
      };
      a.update(sums_, i, plus(on_a));
      b.update(sums_, i, plus(on_b));
    }
  }

 private:
  [[nodiscard]] SCREE_INLINE Ends<RowPlaces> targets(const Slots& slots, Index slot,
                                                     Ends<BatchBits>& spare) const {
    static_assert(SlotSource::foreign_a == 1U << 31U && SlotSource::foreign_b == 1U << 30U);
    const auto sources = reinterpret_cast<const BatchMask&>(slots.sources[slot]);
    if (!has_any_bit(sources, SlotSource::foreign_a | SlotSource::foreign_b))
      return places_in(slots, slot);
    const Ends<BatchBits> own = slots.ends.get<BatchBits>(slot);
    spare = {sources < 0 ? waste_ : own.a, (sources << 1) < 0 ? waste_ : own.b};
    return {RowPlaces::in_memory(spare.a), RowPlaces::in_memory(spare.b)};
  }

  Span<Row> sums_;
  BatchBits waste_{};
};

using FourDoubles = double __attribute__((vector_size(32)));

SCREE_INLINE PairGeometry<FourDoubles> exact_geometry(Span<const Sphere> spheres,
                                                      const EndLanes<Floats>& ends, Index first,
                                                      double per_step) {
  constexpr FourDoubles signs{-1, -1, -1, 1};
  FourDoubles each[4];
  SCREE_UNROLL
  for (Index k = 0; k < 4; ++k) {
    each[k] = reinterpret_cast<const FourDoubles&>(spheres[ends.a[first + k]]) +
              reinterpret_cast<const FourDoubles&>(spheres[ends.b[first + k]]) * signs;
  }
  const FourDoubles xz01 = __builtin_shufflevector(each[0], each[1], 0, 4, 2, 6);
  const FourDoubles yr01 = __builtin_shufflevector(each[0], each[1], 1, 5, 3, 7);
  const FourDoubles xz23 = __builtin_shufflevector(each[2], each[3], 0, 4, 2, 6);
  const FourDoubles yr23 = __builtin_shufflevector(each[2], each[3], 1, 5, 3, 7);
  return pair_geometry<FourDoubles>({__builtin_shufflevector(xz01, xz23, 0, 1, 4, 5),
                                     __builtin_shufflevector(yr01, yr23, 0, 1, 4, 5),
                                     __builtin_shufflevector(xz01, xz23, 2, 3, 6, 7)},
                                    __builtin_shufflevector(yr01, yr23, 2, 3, 6, 7), per_step);
}

using Four = float __attribute__((vector_size(16)));

// The compiler would take a general shuffle of two halves through memory.
#ifdef __AVX2__
SCREE_INLINE EightFloats joined(Four low, Four high) { return _mm256_set_m128(high, low); }
#endif
#ifdef __AVX512F__
SCREE_INLINE Floats joined(EightFloats low, EightFloats high) { return bundle_of(low, high); }
#endif

/// The geometry of `count` lanes from `first`, in floats. It is computed in doubles, four at a
/// time.
template <Index count>
SCREE_INLINE auto rounded_geometry(Span<const Sphere> spheres, const EndLanes<Floats>& ends,
                                   Index first, double per_step) {
  const auto each_field = [](const auto& change, const auto&... all) SCREE_INLINE_LAMBDA {
    return PairGeometry<decltype(change(all.touching...))>{
        {change(all.offset.x...), change(all.offset.y...), change(all.offset.z...)},
        change(all.touching...),
        change(all.clearance...)};
  };
  if constexpr (count > 4) {
    return each_field([](auto low, auto high) SCREE_INLINE_LAMBDA { return joined(low, high); },
                      rounded_geometry<count / 2>(spheres, ends, first, per_step),
                      rounded_geometry<count / 2>(spheres, ends, first + count / 2, per_step));
  } else {
    return each_field([](FourDoubles value)
                          SCREE_INLINE_LAMBDA { return __builtin_convertvector(value, Four); },
                      exact_geometry(spheres, ends, first, per_step));
  }
}

template <>
struct SphereAccess<Floats> {
  SCREE_INLINE static SpherePair<Floats> gather(Span<const Sphere> spheres,
                                                const EndLanes<Floats>& ends, double per_step) {
    // The second half of a Sphere is laid out like a Row, with `envelope` in its fourth float.
    static_assert(offsetof(Sphere, velocity) == 32 && offsetof(Sphere, spin) == 48);
    using EightBits = std::uint32_t __attribute__((vector_size(32), may_alias));
    constexpr EightBits signs{1U << 31U, 1U << 31U, 1U << 31U};
    const auto relative = [&](std::size_t lane) SCREE_INLINE_LAMBDA -> Eight {
      const auto& a = reinterpret_cast<const Eight&>(spheres[ends.a[lane]].velocity);
      const auto& b = reinterpret_cast<const EightBits&>(spheres[ends.b[lane]].velocity);
      return a + reinterpret_cast<Eight>(b ^ signs);
    };
    Bundle all[bundles];
    SCREE_UNROLL
    for (std::size_t i = 0; i < bundles; ++i)
      all[i] = bundle_of(relative(i), relative(i + lanes - bundles));
    const RowLanes<Floats> motion = to_lanes(all);
    return {rounded_geometry<lanes>(spheres, ends, 0, per_step), motion.linear, motion.spin,
            fourth_floats(all)};
  }

  SCREE_INLINE static Vec3<Floats> spins(Span<const Sphere> spheres, const Index* rows) {
    const auto motion = [&](std::size_t lane) SCREE_INLINE_LAMBDA -> Eight {
      return reinterpret_cast<const Eight&>(spheres[rows[lane]].velocity);
    };
    Bundle all[bundles];
    SCREE_UNROLL
    for (std::size_t i = 0; i < bundles; ++i)
      all[i] = bundle_of(motion(i), motion(i + lanes - bundles));
    return to_lanes(all).spin;
  }
};

}  // namespace scree
