// Scans, sorts and the like, on any device.
#pragma once

#include "kernels/device/array.hpp"
#include "kernels/device/loops.hpp"
#include "kernels/math/total.hpp"

namespace scree {

/// An exclusive scan, which replaces counts by offsets. The last element is spare: it receives the
/// total, which is returned.
Index counts_to_offsets(Device& device, Array<Index>& counts);
/// As `counts_to_offsets`, but the total may overflow an Index. The offsets are then invalid.
std::uint64_t counts_to_wide_total(Device& device, Array<Index>& counts);
/// As `counts_to_offsets`, for a total that is at most `bound`. On a GPU it returns `bound` and not
/// the total, so that the host need not wait.
Index counts_to_room(Device& device, Array<Index>& counts, Index bound);

struct SumCounts {
  using Result = Total;
  Span<const Index> counts;

  SCREE_INLINE Total operator()(Index i) const { return {counts[i]}; }
};

/// A stable radix sort of keys below 2^`key_bits`, which takes the values along.
void sort_by_key(Device& device, Array<std::uint64_t>& keys, Array<Index>& values, int key_bits);

/// How often each number occurs in `values`, all of which must be below `bins`.
std::vector<std::uint64_t> histogram(Device& device, const Array<Index>& values, Index bins);

/// One byte for each element, which a kernel writes and `select` filters on.
using Flags = Array<std::uint8_t>;

/// Stream compaction: fills `positions` with the indices of the flags in [`low`, `high`], in order.
void select(Device& device, const Flags& flags, Array<Index>& positions, std::uint8_t low = 1,
            std::uint8_t high = 1);

/// As `select`, without waiting: `positions` keeps the size of `flags`, and `count[0]` receives the
/// number selected, unless `flags` is empty.
void queue_select(Device& device, const Flags& flags, Array<Index>& positions, Span<Index> count,
                  std::uint8_t low, std::uint8_t high);

/// The indices of the flags that are 1.
inline Array<Index> selected(Device& device, const Flags& flags) {
  Array<Index> positions;
  select(device, flags, positions);
  return positions;
}

template <class T>
struct Fill {
  T value;
  Span<T> to;

  SCREE_INLINE void operator()(Index i) const { to[i] = value; }
};

template <class T>
void fill(Device& device, Span<T> to, const T& value) {
  for_each(device, to.size, Fill<T>{value, to});
}

/// Resizes an array, and gives its new elements a value.
template <class T>
void grow(Device& device, Array<T>& array, Index size, const T& value = {}) {
  const Index old_size = array.size();
  array.resize(device, size);
  fill(device, array.write().part(old_size, size - old_size), value);
}

struct FillSequence {
  Index first;
  Span<Index> to;

  SCREE_INLINE void operator()(Index i) const { to[i] = first + i; }
};

template <class T, class Wire = T>
struct Gather {
  Span<const T> from;
  Span<const Index> positions;
  Span<Wire> to;

  SCREE_INLINE void operator()(Index i) const { to[i] = static_cast<Wire>(from[positions[i]]); }
};

template <class T, class Wire = T>
struct Scatter {
  Span<const Wire> from;
  Span<const Index> positions;
  Span<T> to;

  SCREE_INLINE void operator()(Index i) const { to[positions[i]] = static_cast<T>(from[i]); }
};

template <class T>
struct CopyWithin {
  Span<const Index> from;
  Span<const Index> to;
  Span<T> values;

  SCREE_INLINE void operator()(Index i) const { values[to[i]] = values[from[i]]; }
};

/// The elements at `positions`.
template <class T>
Array<T> gathered(Device& device, const Array<T>& from, const Array<Index>& positions) {
  Array<T> to(device, positions.size());
  for_each(device, positions.size(), Gather<T>{from.read(), positions.read(), to.write()});
  return to;
}

}  // namespace scree
