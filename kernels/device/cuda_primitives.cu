// CUB's scan, sort, selection and histogram. They are slow to compile, so each is instantiated
// once, here.
#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "kernels/device/cuda_check.hpp"

namespace scree::cuda {

void exclusive_scan(Span<Index> values) {
  run_with_scratch("scanning", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, values.data, values.data,
                                         static_cast<int>(values.size));
  });
}

void sort_by_key(Span<std::uint64_t> keys, Span<Index> values, int key_bits) {
  const std::size_t key_bytes = sizeof(std::uint64_t) * keys.size;
  const std::size_t value_bytes = sizeof(Index) * values.size;
  auto* spare_keys = static_cast<std::uint64_t*>(allocate(key_bytes));
  auto* spare_values = static_cast<Index*>(allocate(value_bytes));
  cub::DoubleBuffer<std::uint64_t> key_buffers(keys.data, spare_keys);
  cub::DoubleBuffer<Index> value_buffers(values.data, spare_values);
  run_with_scratch("sorting", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, key_buffers, value_buffers,
                                           static_cast<int>(keys.size), 0, max(key_bits, 1));
  });
  if (key_buffers.Current() == spare_keys) copy_within(keys.data, spare_keys, key_bytes);
  if (value_buffers.Current() == spare_values) copy_within(values.data, spare_values, value_bytes);
  release(spare_keys);
  release(spare_values);
}

struct IsFlagged {
  const std::uint8_t* flags;
  std::uint8_t low;
  std::uint8_t high;

  __device__ bool operator()(Index i) const { return low <= flags[i] && flags[i] <= high; }
};

Index select(Span<const std::uint8_t> flags, std::uint8_t low, std::uint8_t high,
             Span<Index> positions) {
  return result_of<Index>("selecting", [&](void* memory, std::size_t& bytes, Index* count) {
    return cub::DeviceSelect::If(memory, bytes, thrust::counting_iterator<Index>(0), positions.data,
                                 count, static_cast<int>(flags.size),
                                 IsFlagged{flags.data, low, high});
  });
}

void histogram(Span<const Index> values, Span<Index> counts) {
  run_with_scratch("counting", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, values.data, counts.data,
                                               static_cast<int>(counts.size) + 1, Index{0},
                                               counts.size, static_cast<int>(values.size));
  });
}

}  // namespace scree::cuda
