#include "kernels/device/primitives.hpp"

#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

namespace scree {
namespace {

Index select_on_host(const Flags& flags, Span<Index> to, std::uint8_t low, std::uint8_t high) {
  // Branch-free, since the processor could not predict the flags.
  const Span<const std::uint8_t> from = flags.read();
  Index count = 0;
  for (Index i = 0; i < from.size; ++i) {
    to[count] = i;
    count += static_cast<std::uint8_t>(from[i] - low) <= high - low ? 1 : 0;
  }
  return count;
}

void scan(Device& device, Array<Index>& counts) {
  const Span<Index> values = counts.write();
  device.clear(values.data + values.size - 1, sizeof(Index));
  if (device.is_gpu()) return device.gpu().exclusive_scan(values);
  thrust::exclusive_scan(thrust::host, values.data, values.data + values.size, values.data);
}

}  // namespace

Index counts_to_offsets(Device& device, Array<Index>& counts) {
  scan(device, counts);
  return counts.download_last();
}

Index counts_to_room(Device& device, Array<Index>& counts, Index bound) {
  scan(device, counts);
  return device.backend() == Backend::cpu ? counts.download_last() : bound;
}

std::uint64_t counts_to_wide_total(Device& device, Array<Index>& counts) {
  const std::uint64_t total = reduce(device, counts.size() - 1, SumCounts{counts.read()}).value;
  scan(device, counts);
  return total;
}

void sort_by_key(Device& device, Array<std::uint64_t>& keys, Array<Index>& values, int key_bits) {
  if (keys.size() < 2) return;
  if (device.is_gpu()) return device.gpu().sort_by_key(keys.write(), values.write(), key_bits);
  std::uint64_t* first = keys.write().data;
  thrust::stable_sort_by_key(thrust::host, first, first + keys.size(), values.write().data);
}

std::vector<std::uint64_t> histogram(Device& device, const Array<Index>& values, Index bins) {
  if (values.empty()) return std::vector<std::uint64_t>(bins);
  Array<Index> counts = Array<Index>::zeros(device, bins);
  if (device.is_gpu()) {
    device.gpu().histogram(values.read(), counts.write());
  } else {
    for (Index i = 0; i < values.size(); ++i) ++counts.write()[values.read()[i]];
  }
  const std::vector<Index> narrow = counts.download();
  return {narrow.begin(), narrow.end()};
}

void queue_select(Device& device, const Flags& flags, Array<Index>& positions, Span<Index> count,
                  std::uint8_t low, std::uint8_t high) {
  positions.reset(device, flags.size());
  if (flags.empty()) return;
  if (device.is_gpu())
    return device.gpu().select(flags.read(), low, high, positions.write(), count.data);
  count[0] = select_on_host(flags, positions.write(), low, high);
}

void select(Device& device, const Flags& flags, Array<Index>& positions, std::uint8_t low,
            std::uint8_t high) {
  // The spare place at the end takes the count.
  positions.reset(device, flags.size() + 1);
  const Span<Index> count = positions.write().part(flags.size(), 1);
  queue_select(device, flags, positions, count, low, high);
  Index found = 0;
  if (!flags.empty()) device.download(&found, count.data, sizeof found);
  positions.resize(device, found);
}

}  // namespace scree
