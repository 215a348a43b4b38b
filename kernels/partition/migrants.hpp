// Sorts migrants by their new owners, and packs them with their cached impulses.
#pragma once

#include "kernels/bodies/grain_store.hpp"
#include "kernels/device/atomic.hpp"
#include "kernels/math/cut.hpp"
#include "kernels/partition/runs.hpp"

namespace scree {

/// Counts of grains and of their cached impulses, or offsets into those. They fit one word, so one
/// atomic addition gives a grain both of its offsets.
struct MigrantCounts {
  Index grains = 0;
  Index memories = 0;

  [[nodiscard]] SCREE_INLINE static MigrantCounts in(std::uint64_t word) {
    return {static_cast<Index>(word >> 32U), static_cast<Index>(word)};
  }
  [[nodiscard]] SCREE_INLINE std::uint64_t word() const {
    return std::uint64_t{grains} << 32U | memories;
  }
};

/// The rank that should own each of the `chosen` grains.
struct Destinations {
  Span<const Cut> cuts;
  int own_rank;
  Span<const Index> chosen;
  Span<const Grain> grains;

  [[nodiscard]] SCREE_INLINE int of(Index i) const {
    return owner_of(grains[chosen[i]].anchor, cuts.data, static_cast<int>(cuts.size) + 1);
  }
};

struct CountMigrants {
  Destinations destinations;
  Span<const Extent> extents;
  Span<std::uint64_t> counts;  ///< for each rank

  SCREE_INLINE void operator()(Index i) const {
    const int rank = destinations.of(i);
    if (rank == destinations.own_rank) return;
    atomic_add(counts[rank], MigrantCounts{1, extents[destinations.chosen[i]].count}.word());
  }
};

/// Lists the indices of each rank's migrants and of their cached impulses, from its `firsts` on.
struct ListMigrants {
  Destinations destinations;
  Span<const Extent> extents;
  Span<const MigrantCounts> firsts;
  Span<std::uint64_t> counts;  ///< must start at zero
  Span<Index> grains;
  Span<Index> memory_offsets;  ///< of each grain's entries, among those for its rank
  Span<Index> memories;

  SCREE_INLINE void operator()(Index i) const {
    const int rank = destinations.of(i);
    if (rank == destinations.own_rank) return;
    const Extent extent = extents[destinations.chosen[i]];
    const MigrantCounts before =
        MigrantCounts::in(atomic_add(counts[rank], MigrantCounts{1, extent.count}.word()));
    grains[firsts[rank].grains + before.grains] = destinations.chosen[i];
    memory_offsets[firsts[rank].grains + before.grains] = before.memories;
    for (Index k = 0; k < extent.count; ++k)
      memories[firsts[rank].memories + before.memories + k] = extent.first + k;
  }
};

struct Migrant {
  Grain grain;
  Extent extent;  ///< within the cached impulses sent from its old owner to its new one
};

/// One message of a migration buffer: Migrant records, then cached impulses. Each has a thread.
struct MigrantParcel {
  static constexpr std::size_t unit = alignof(Migrant);

  Index first = 0;       ///< its first thread
  Index first_unit = 0;  ///< in the buffer
  MigrantCounts counts;
  MigrantCounts places;   ///< in the sender's lists, or in the receiver's store
  Index memory_base = 0;  ///< where the sender's cached impulses start, over all rounds

  [[nodiscard]] Index units() const {
    const std::size_t bytes =
        sizeof(Migrant) * counts.grains + sizeof(Remembered) * counts.memories;
    return static_cast<Index>((bytes + unit - 1) / unit);
  }
  [[nodiscard]] SCREE_INLINE Migrant* migrants(std::byte* buffer) const {
    return reinterpret_cast<Migrant*>(buffer + unit * first_unit);
  }
  [[nodiscard]] SCREE_INLINE Remembered* memories(std::byte* buffer) const {
    return reinterpret_cast<Remembered*>(migrants(buffer) + counts.grains);
  }
};

struct PackMigrants {
  Span<const MigrantParcel> parcels;
  Span<const Index> listed_grains;
  Span<const Index> memory_offsets;
  Span<const Index> listed_memories;
  Span<const Grain> grains;
  Span<const Extent> extents;
  Span<const Remembered> memories;
  std::byte* buffer;

  SCREE_INLINE void operator()(Index thread) const {
    const MigrantParcel& parcel = run_holding(parcels, thread);
    const Index i = thread - parcel.first;
    if (i < parcel.counts.grains) {
      const Index place = parcel.places.grains + i;
      const Index grain = listed_grains[place];
      parcel.migrants(buffer)[i] = {grains[grain], {memory_offsets[place], extents[grain].count}};
    } else {
      const Index k = i - parcel.counts.grains;
      parcel.memories(buffer)[k] = memories[listed_memories[parcel.places.memories + k]];
    }
  }
};

struct UnpackMigrants {
  Span<const MigrantParcel> parcels;
  std::byte* buffer;
  Span<Grain> grains;
  Span<Index> rows;
  Span<Extent> extents;
  Span<Remembered> memories;

  SCREE_INLINE void operator()(Index thread) const {
    const MigrantParcel& parcel = run_holding(parcels, thread);
    const Index i = thread - parcel.first;
    if (i < parcel.counts.grains) {
      const Migrant& migrant = parcel.migrants(buffer)[i];
      const Index place = parcel.places.grains + i;
      grains[place] = migrant.grain;
      rows[place] = no_index;
      extents[place] = {parcel.memory_base + migrant.extent.first, migrant.extent.count};
    } else {
      const Index k = i - parcel.counts.grains;
      memories[parcel.places.memories + k] = parcel.memories(buffer)[k];
    }
  }
};

}  // namespace scree
