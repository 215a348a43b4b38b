// `for_each` and `reduce`: the two ways to run a kernel, a struct of views with
// `operator()(Index)`.
//
// A kernel's type is its label in a profile. To run on a GPU it needs a line in cuda/kernels.cu.
#pragma once

#include <vector>

#include "kernels/device/device.hpp"
#include "kernels/device/span.hpp"

namespace scree {

/// The items [first, last).
struct IndexRange {
  Index first;
  Index last;

  [[nodiscard]] SCREE_INLINE bool holds(Index i) const { return first <= i && i < last; }
};

/// The `part`-th of `parts` equal shares of `count` items.
inline IndexRange share_of(Index count, int part, int parts) {
  const auto bound = [&](int k) { return static_cast<Index>(std::uint64_t{count} * k / parts); };
  return {bound(part), bound(part + 1)};
}

/// Calls `work(thread, share)` on the host: on all threads, or on one if there are too few items to
/// pay for waking the others.
template <class Work>
void for_each_range(Device& device, Index count, const Work& work) {
  constexpr Index least_shared = 1024;
  ThreadPool& threads = device.threads();
  if (count < least_shared || threads.size() == 1) return work(0, IndexRange{0, count});
  threads.run([&](int thread) { work(thread, share_of(count, thread, threads.size())); });
}

/// Calls `kernel(i)` for each i below `count`, in any order. A GPU returns before it is done.
template <class Kernel>
void for_each(Device& device, Index count, const Kernel& kernel) {
  if (count == 0) return;
  if (device.is_gpu()) return cuda::for_each(device.gpu(), count, kernel);
  const bool shuffle = device.backend() == Backend::gpu_schedule;
  const std::vector<Index> order = device.shuffled(shuffle ? count : 0);
  for_each_range(device, count, [&](int /*thread*/, IndexRange share) {
    const Kernel local = kernel;  // a copy that no store can alias
    for (Index i = share.first; i < share.last; ++i) local(shuffle ? order[i] : i);
  });
}

/// Folds `kernel(i)` with the free function `combine` of `Kernel::Result`, starting from a default
/// Result. The order is not fixed, so `combine` must give the same bits in any order.
template <class Kernel>
typename Kernel::Result reduce(Device& device, Index count, const Kernel& kernel) {
  using Result = typename Kernel::Result;
  if (count == 0) return {};
  if (device.is_gpu()) {
    Result result;
    device.download(&result, cuda::reduce(device.gpu(), count, kernel), sizeof result);
    return result;
  }
  const bool shuffle = device.backend() == Backend::gpu_schedule;
  const std::vector<Index> order = device.shuffled(shuffle ? count : 0);
  std::vector<Result> partial(device.threads().size());
  for_each_range(device, count, [&](int thread, IndexRange share) {
    Result result{};
    for (Index i = share.first; i < share.last; ++i) {
      result = combine(result, kernel(shuffle ? order[i] : i));
    }
    partial[thread] = result;
  });
  Result total{};
  for (const Result& result : partial) total = combine(total, result);
  return total;
}

/// As `reduce`, but leaves the result on the device, so that the host need not wait for a GPU.
template <class Kernel>
void reduce_into(Device& device, Index count, const Kernel& kernel,
                 Span<typename Kernel::Result> result) {
  using Result = typename Kernel::Result;
  if (!device.is_gpu()) {
    result[0] = reduce(device, count, kernel);
  } else if (count > 0) {
    device.copy_within(result.data, cuda::reduce(device.gpu(), count, kernel), sizeof(Result));
  } else {
    device.clear(result.data, sizeof(Result));
  }
}

}  // namespace scree
