// Atomic updates of integers. There are none for floats, whose sums would depend on their order.
#pragma once

#include <type_traits>
#include <utility>

#include "kernels/math/scalar.hpp"

namespace scree {

/// The type that CUDA's atomics take for an unsigned T.
template <class T>
using AtomicWord = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;

/// How many jobs are running on several threads of the host. While there are none, an update skips
/// the locked instruction, which would cost twenty times as much.
inline int jobs_on_threads = 0;

/// Returns the old value.
template <class T>
SCREE_INLINE T atomic_add(T& target, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  return atomicAdd(reinterpret_cast<AtomicWord<T>*>(&target), value);
#else
  if (__atomic_load_n(&jobs_on_threads, __ATOMIC_RELAXED) == 0)
    return std::exchange(target, target + value);
  return __atomic_fetch_add(&target, value, __ATOMIC_RELAXED);
#endif
}

/// Reads before it writes, since few calls raise a maximum and reads do not contend.
template <class T>
SCREE_INLINE void atomic_max(T& target, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  auto* word = reinterpret_cast<AtomicWord<T>*>(&target);
  if (value > __ldcg(word)) atomicMax(word, value);
#else
  T seen = __atomic_load_n(&target, __ATOMIC_RELAXED);
  while (value > seen && !__atomic_compare_exchange_n(&target, &seen, value, true, __ATOMIC_RELAXED,
                                                      __ATOMIC_RELAXED)) {
  }
#endif
}

}  // namespace scree
