// Records of floats, sixteen to a tile, with each field's sixteen values side by side. A CPU reads
// a field of many at once, and so does a GPU's warp.
#pragma once

#include "kernels/device/span.hpp"

#ifdef __CUDA_ARCH__
#define SCREE_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define SCREE_UNROLL
#else
#define SCREE_UNROLL _Pragma("GCC unroll 16")
#endif

namespace scree {

inline constexpr Index tile_size = 16;

constexpr Index tiles_for(Index count) { return (count + tile_size - 1) / tile_size; }

/// `Record<Real>` has nothing but fields of type `Real`.
template <template <class> class Record>
struct alignas(64) Tile {
  static constexpr Index fields = sizeof(Record<float>) / sizeof(float);
  float values[fields][tile_size];
};

/// The i-th record; or, if `Real` is a batch, as many from there on as it has lanes.
template <class Real, template <class> class Record>
SCREE_INLINE Record<Real> read_tiled(Span<Tile<Record>> tiles, Index i) {
  Record<Real> record;
  const Tile<Record>& tile = tiles[i / tile_size];
  SCREE_UNROLL
  for (Index field = 0; field < Tile<Record>::fields; ++field) {
    reinterpret_cast<Real*>(&record)[field] =
        *reinterpret_cast<const Real*>(&tile.values[field][i % tile_size]);
  }
  return record;
}

template <class Real, template <class> class Record>
SCREE_INLINE void write_tiled(Span<Tile<Record>> tiles, Index i, const Record<Real>& record) {
  Tile<Record>& tile = tiles[i / tile_size];
  SCREE_UNROLL
  for (Index field = 0; field < Tile<Record>::fields; ++field) {
    *reinterpret_cast<Real*>(&tile.values[field][i % tile_size]) =
        reinterpret_cast<const Real*>(&record)[field];
  }
}

}  // namespace scree
