// What a kernel sees of an array.
#pragma once

#include <cassert>
#include <concepts>
#include <type_traits>

#include "kernels/math/scalar.hpp"

namespace scree {

/// Like std::span, which device code cannot call. Debug builds check its bounds.
template <class T>
struct Span {
  T* data = nullptr;
  Index size = 0;

  SCREE_INLINE T& operator[](Index i) const {
    assert(i < size);
    return data[i];
  }
  [[nodiscard]] SCREE_INLINE Span part(Index first, Index count) const {
    assert(first + count <= size);
    return {data + first, count};
  }
  template <std::same_as<const T> Constant>
  SCREE_INLINE operator Span<Constant>() const {
    return {data, size};
  }
};

/// A binary search: the first index below `count` for which `holds` is false, or `count`. Those for
/// which it is true must all come first.
template <class Holds>
SCREE_INLINE Index first_false_index(Index count, const Holds& holds) {
  Index first = 0;
  while (first < count) {
    const Index middle = first + (count - first) / 2;
    if (holds(middle)) {
      first = middle + 1;
    } else {
      count = middle;
    }
  }
  return first;
}

/// A view of a std::vector or std::array, for kernel functions that are called on the host.
template <class Container>
auto host_span(Container& container) {
  using Element = std::remove_reference_t<decltype(*container.data())>;
  return Span<Element>{container.data(), static_cast<Index>(container.size())};
}

}  // namespace scree
