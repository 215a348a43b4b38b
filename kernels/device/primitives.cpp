#include "kernels/device/primitives.hpp"

#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

namespace scree {

Index counts_to_offsets(Device& device, Array<Index>& counts) {
  const Span<Index> values = counts.write();
  device.clear(values.data + values.size - 1, sizeof(Index));
  if (!device.is_gpu()) {
    thrust::exclusive_scan(thrust::host, values.data, values.data + values.size, values.data);
  } else if constexpr (cuda::built) {
    cuda::exclusive_scan(values);
  }
  return counts.download_last();
}

void sort_by_key(Device& device, Array<std::uint64_t>& keys, Array<Index>& values,
                 [[maybe_unused]] int key_bits) {
  if (keys.size() < 2) return;
  if (!device.is_gpu()) {
    std::uint64_t* first = keys.write().data;
    thrust::stable_sort_by_key(thrust::host, first, first + keys.size(), values.write().data);
  } else if constexpr (cuda::built) {
    cuda::sort_by_key(keys.write(), values.write(), key_bits);
  }
}

std::vector<std::uint64_t> histogram(Device& device, const Array<Index>& values, Index bins) {
  Array<Index> counts = Array<Index>::zeros(device, bins);
  if (!device.is_gpu()) {
    for (Index i = 0; i < values.size(); ++i) ++counts.write()[values.read()[i]];
  } else if constexpr (cuda::built) {
    if (!values.empty()) cuda::histogram(values.read(), counts.write());
  }
  const std::vector<Index> narrow = counts.download();
  return {narrow.begin(), narrow.end()};
}

void select(Device& device, const Flags& flags, Array<Index>& positions, std::uint8_t low,
            std::uint8_t high) {
  positions.reset(device, flags.size());
  Index count = 0;
  if (!device.is_gpu()) {
    // Without a branch, which the processor could not foresee.
    const Span<const std::uint8_t> from = flags.read();
    const Span<Index> to = positions.write();
    for (Index i = 0; i < from.size; ++i) {
      to[count] = i;
      count += static_cast<std::uint8_t>(from[i] - low) <= high - low ? 1 : 0;
    }
  } else if constexpr (cuda::built) {
    if (!flags.empty()) count = cuda::select(flags.read(), low, high, positions.write());
  }
  positions.resize(device, count);
}

}  // namespace scree
