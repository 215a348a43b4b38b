// The threads that share the work on one mechanism: a warp on a GPU, and one thread on a CPU.
#pragma once

#include "kernels/math/scalar.hpp"

namespace scree {

/// All threads of a team take the same path through a kernel. They write only within `each`, whose
/// items must not depend on each other, so the result does not depend on the team's size.
class Team {
 public:
  static constexpr Index warp = 32;

  /// The team of a kernel's `thread`. `size` is 1 or `warp`.
  SCREE_INLINE Team(Index thread, Index size) : thread_(thread), size_(size) {}

  [[nodiscard]] SCREE_INLINE Index number() const { return thread_ / size_; }

#ifdef __CUDA_ARCH__
  [[nodiscard]] SCREE_INLINE bool takes_part() const { return true; }

  /// Calls `work(i)` for each i of [first, last), and waits until all are done.
  template <class Work>
  SCREE_INLINE void each(Index first, Index last, const Work& work) const {
    for (Index i = first + thread_ % warp; i < last; i += warp) work(i);
    __syncwarp();
  }

  /// Reduces the threads' values, and returns the result to all of them.
  template <class Combine>
  [[nodiscard]] SCREE_INLINE Index pooled(Index own, const Combine& combine) const {
    for (Index apart = warp / 2; apart > 0; apart /= 2)
      own = combine(own, __shfl_xor_sync(~0U, own, apart));
    return own;
  }
#else
  // When the host emulates a GPU, one thread of each warp does all its work. It runs backwards, to
  // expose any item that depends on another.
  [[nodiscard]] SCREE_INLINE bool takes_part() const { return thread_ % size_ == number() % size_; }

  template <class Work>
  SCREE_INLINE void each(Index first, Index last, const Work& work) const {
    const Index stride = size_ == 1 ? 1 : ~Index{0};
    Index i = size_ == 1 ? first : last - 1;
    for (Index left = last - first; left > 0; --left, i += stride) work(i);
  }

  template <class Combine>
  [[nodiscard]] SCREE_INLINE Index pooled(Index own, const Combine& /*combine*/) const {
    return own;
  }
#endif

  [[nodiscard]] SCREE_INLINE Index sum(Index own) const {
    return pooled(own, [](Index a, Index b) { return a + b; });
  }
  [[nodiscard]] SCREE_INLINE Index largest(Index own) const {
    return pooled(own, [](Index a, Index b) { return max(a, b); });
  }

 private:
  Index thread_;
  Index size_;
};

}  // namespace scree
