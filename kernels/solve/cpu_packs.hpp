// Contacts as the CPU sweeps them: sixteen to a pack, each number's sixteen values side by side.
#pragma once

#include <string_view>

#include "kernels/device/span.hpp"
#include "kernels/solve/contact_law.hpp"

namespace scree {

inline constexpr Index pack_size = 16;
inline constexpr Index packs_a_stretch = 16;

/// Where a row is, in the units of eight bytes by which a processor can address it at once.
struct RowPlace {
  static constexpr Index unit = 8;
  Index units;

  static RowPlace of(Index row) { return {row * Index{sizeof(Row) / unit}}; }
  [[nodiscard]] SCREE_INLINE Index row() const { return units / Index{sizeof(Row) / unit}; }
};

struct alignas(64) PackEnds {
  RowPlace a[pack_size];
  RowPlace b[pack_size];
};

using PackedFloats = float[pack_size];
using PackedVectors = PackedFloats[3];

struct alignas(64) Pack {
  PackEnds ends;
  PackedVectors normal;
  PackedVectors bias;
  PackedFloats step;
  PackedFloats friction;
  PackedVectors impulse;
  PackedVectors trial;
};

struct SphereRun {
  Index first;
  Index end;
};

/// One part's share of a sweep. A part has its own copy of every contact of its spheres, and
/// writes the rows of those spheres alone.
struct PartSweep {
  Span<Pack> packs;
  /// For each pack, where in `redirects` to find the rows that take its impulses, if some of its
  /// ends are not the part's own. Those go to a row that nobody reads.
  Span<const Index> redirect_of_pack;
  Span<const PackEnds> redirects;
  Span<const SphereRun> spheres;  ///< ascending
  Span<const float> inverse_masses;
  /// For each stretch of packs, the last sphere that it touches.
  Span<const Index> furthest_spheres;
  Span<const Row> rows_before;
  /// A sphere's row is cleared, sums its impulses, and becomes its velocity, all while in the
  /// cache.
  Span<Row> rows_after;
};

struct GeneralSweep;

/// The loops over packs, compiled for one instruction set.
struct PackSweeper {
  std::string_view name;
  /// Returns the bits of the largest squared residual.
  std::uint32_t (*sweep)(const PartSweep& part, const Sweep& sweep);
  /// As `SweepSchedule::begin_push`. There is an overlap for each lane of the packs.
  bool (*aim_push)(Span<Pack> packs, Span<const float> overlaps, Span<const Row> rows, Push push);
  /// As `sweep`, for the general contacts from `first` up to `end`, which are whole tiles.
  std::uint32_t (*sweep_general)(const GeneralSweep& general, Index first, Index end);
};

/// The widest that this processor can run, or the one that SCREE_VECTORS names.
const PackSweeper& pack_sweeper();

}  // namespace scree
