// Sorts a short list within one thread, in place.
#pragma once

#include "kernels/device/span.hpp"

namespace scree {

/// Most lists have a few items, but that of a boulder in sand has thousands. Shell's sort suits
/// both.
template <class T, class Precedes>
SCREE_INLINE void shell_sort(Span<T> items, const Precedes& precedes) {
  for (Index stride = items.size; stride > 1;) {
    stride = stride < 12 ? 1 : stride / 3 + 1;
    for (Index k = stride; k < items.size; ++k) {
      const T item = items[k];
      Index to = k;
      for (; to >= stride && precedes(item, items[to - stride]); to -= stride)
        items[to] = items[to - stride];
      items[to] = item;
    }
  }
}

}  // namespace scree
