// Removes n grains from a store. Its last n grains are the *tail*; those of them that stay are
// moved into the holes before it.
#pragma once

#include "kernels/bodies/grain_store.hpp"
#include "kernels/device/atomic.hpp"

namespace scree {

struct FindHoles {
  Span<const Index> positions;
  Index tail;
  Span<std::uint8_t> is_gone;  ///< for each grain of the tail; must start at zero
  Span<Index> holes;
  Span<Index> count;  ///< must start at zero

  SCREE_INLINE void operator()(Index i) const {
    if (positions[i] < tail) {
      holes[atomic_add(count[0], 1)] = positions[i];
    } else {
      is_gone[positions[i] - tail] = 1;
    }
  }
};

struct FillHoles {
  Index tail;
  Span<const std::uint8_t> is_gone;
  Span<const Index> holes;
  Span<Index> count;  ///< must start at zero
  Span<Grain> grains;
  Span<Index> rows;
  Span<Extent> extents;

  SCREE_INLINE void operator()(Index i) const {
    if (is_gone[i] != 0) return;
    const Index hole = holes[atomic_add(count[0], 1)];
    grains[hole] = grains[tail + i];
    rows[hole] = rows[tail + i];
    extents[hole] = extents[tail + i];
  }
};

}  // namespace scree
