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
  Index cached_impulses = 0;

  [[nodiscard]] SCREE_INLINE static MigrantCounts in(std::uint64_t word) {
    return {static_cast<Index>(word >> 32U), static_cast<Index>(word)};
  }
  [[nodiscard]] SCREE_INLINE std::uint64_t word() const {
    return std::uint64_t{grains} << 32U | cached_impulses;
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
  Span<Index> cache_offsets;  ///< of each grain's entries, among those for its rank
  Span<Index> cached_impulses;

  SCREE_INLINE void operator()(Index i) const {
    const int rank = destinations.of(i);
    if (rank == destinations.own_rank) return;
    const Extent extent = extents[destinations.chosen[i]];
    const MigrantCounts before =
        MigrantCounts::in(atomic_add(counts[rank], MigrantCounts{1, extent.count}.word()));
    grains[firsts[rank].grains + before.grains] = destinations.chosen[i];
    cache_offsets[firsts[rank].grains + before.grains] = before.cached_impulses;
    for (Index k = 0; k < extent.count; ++k)
      cached_impulses[firsts[rank].cached_impulses + before.cached_impulses + k] = extent.first + k;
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
  MigrantCounts places;  ///< in the sender's lists, or in the receiver's store
  Index cache_base = 0;  ///< where the sender's cached impulses start, over all rounds

  [[nodiscard]] Index units() const {
    const std::size_t bytes =
        sizeof(Migrant) * counts.grains + sizeof(CachedImpulse) * counts.cached_impulses;
    return static_cast<Index>((bytes + unit - 1) / unit);
  }
  [[nodiscard]] SCREE_INLINE Migrant* migrants(std::byte* buffer) const {
    return reinterpret_cast<Migrant*>(buffer + unit * first_unit);
  }
  [[nodiscard]] SCREE_INLINE CachedImpulse* cached_impulses(std::byte* buffer) const {
    return reinterpret_cast<CachedImpulse*>(migrants(buffer) + counts.grains);
  }
};

struct PackMigrants {
  Span<const MigrantParcel> parcels;
  Span<const Index> listed_grains;
  Span<const Index> cache_offsets;
  Span<const Index> listed_entries;
  Span<const Grain> grains;
  Span<const Extent> extents;
  Span<const CachedImpulse> cached_impulses;
  std::byte* buffer;

  SCREE_INLINE void operator()(Index thread) const {
    const MigrantParcel& parcel = run_holding(parcels, thread);
    const Index i = thread - parcel.first;
    if (i < parcel.counts.grains) {
      const Index place = parcel.places.grains + i;
      const Index grain = listed_grains[place];
      parcel.migrants(buffer)[i] = {grains[grain], {cache_offsets[place], extents[grain].count}};
    } else {
      const Index k = i - parcel.counts.grains;
      parcel.cached_impulses(buffer)[k] =
          cached_impulses[listed_entries[parcel.places.cached_impulses + k]];
    }
  }
};

struct UnpackMigrants {
  Span<const MigrantParcel> parcels;
  std::byte* buffer;
  Span<Grain> grains;
  Span<Index> rows;
  Span<Extent> extents;
  Span<CachedImpulse> cached_impulses;

  SCREE_INLINE void operator()(Index thread) const {
    const MigrantParcel& parcel = run_holding(parcels, thread);
    const Index i = thread - parcel.first;
    if (i < parcel.counts.grains) {
      const Migrant& migrant = parcel.migrants(buffer)[i];
      const Index place = parcel.places.grains + i;
      grains[place] = migrant.grain;
      rows[place] = no_index;
      extents[place] = {parcel.cache_base + migrant.extent.first, migrant.extent.count};
    } else {
      const Index k = i - parcel.counts.grains;
      cached_impulses[parcel.places.cached_impulses + k] = parcel.cached_impulses(buffer)[k];
    }
  }
};

}  // namespace scree
