#include "kernels/device/device.hpp"

#include "kernels/device/host_memory.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <numeric>

namespace scree {

Device::Device(Backend backend, int threads)
    : backend_(backend),
      threads_(threads),
      // The last-level cache is shared with other threads and programs. A processor of several dies
      // reports the cache of all, though a core can use only its own.
      cache_bytes_(clamp(sysconf(_SC_LEVEL3_CACHE_SIZE) / 2 / threads, 2L << 20U, 16L << 20U)) {}

Device::Device(Gpu& gpu) : Device(Backend::gpu) { gpu_ = &gpu; }

void* Device::allocate(std::size_t bytes, MemoryKind kind) {
  if (bytes == 0) return nullptr;
  ++allocations_;
  if (kind != MemoryKind::pinned)
    peak_bytes_ = std::max<std::uint64_t>(peak_bytes_, bytes_ += bytes);
  if (is_gpu()) return gpu_->allocate(kind, bytes);
  void* memory = host_memory::allocate(bytes);
  discard(memory, bytes);
  return memory;
}

void Device::discard(void* memory, std::size_t bytes) const {
  if (backend_ == Backend::gpu_schedule && bytes > 0) std::memset(memory, 0xff, bytes);
}

void Device::release(void* memory, std::size_t bytes, MemoryKind kind) {
  if (bytes == 0) return;
  if (kind != MemoryKind::pinned) bytes_ -= bytes;
  if (is_gpu()) return gpu_->release(kind, memory);
  host_memory::release(memory, bytes);
}

void Device::copy_within(void* to, const void* from, std::size_t bytes) const {
  if (bytes == 0) return;
  if (is_gpu()) return gpu_->copy(to, from, bytes);
  std::memcpy(to, from, bytes);
}

void Device::move_within(void* to, void* from, std::size_t from_bytes, std::size_t bytes) const {
  if (is_gpu()) return copy_within(to, from, bytes);
  host_memory::move(to, from, from_bytes, bytes);
}

void Device::upload(void* to, const void* from, std::size_t bytes) const {
  if (bytes == 0) return;
  if (is_gpu()) return gpu_->upload(to, from, bytes);
  std::memcpy(to, from, bytes);
}

void Device::download(void* to, const void* from, std::size_t bytes) const {
  if (bytes == 0) return;
  if (is_gpu()) return gpu_->download(to, from, bytes);
  std::memcpy(to, from, bytes);
}

void Device::clear(void* memory, std::size_t bytes) const {
  if (bytes == 0) return;
  if (is_gpu()) return gpu_->clear(memory, bytes);
  std::memset(memory, 0, bytes);
}

void Device::synchronize() const {
  if (is_gpu()) gpu_->synchronize();
}

std::vector<Index> Device::shuffled(Index count) {
  std::vector<Index> order(count);
  std::iota(order.begin(), order.end(), Index{0});
  std::shuffle(order.begin(), order.end(), shuffler_);
  return order;
}

}  // namespace scree
