// A device: the CPU threads or the GPU on which one rank keeps its arrays and runs its kernels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include "kernels/device/gpu.hpp"
#include "kernels/device/thread_pool.hpp"

namespace scree {

enum class Backend : std::uint8_t {
  cpu,
  gpu,
  /// Runs the GPU's kernels on the CPU, with their threads in shuffled order and fresh memory
  /// filled with NaN. It is slow, and tests without a GPU that they depend on neither the order nor
  /// uninitialised memory.
  gpu_schedule,
};

class Device {
 public:
  /// For the backends that run on the host.
  explicit Device(Backend backend = Backend::cpu, int threads = 1);
  /// `gpu` must outlive the device.
  explicit Device(Gpu& gpu);

  [[nodiscard]] Backend backend() const { return backend_; }
  [[nodiscard]] bool is_gpu() const { return backend_ == Backend::gpu; }
  /// Valid only if `is_gpu()`.
  [[nodiscard]] Gpu& gpu() const { return *gpu_; }
  [[nodiscard]] ThreadPool& threads() { return threads_; }
  /// How much of the host's cache one of its threads may count on.
  [[nodiscard]] std::uint64_t cache_bytes() const { return cache_bytes_; }
  /// Overrides `cache_bytes`. That changes the order of the work, but no result.
  void assume_cache(std::uint64_t bytes) { cache_bytes_ = bytes; }
  /// The most memory that its arrays have held at one time.
  [[nodiscard]] std::uint64_t peak_bytes() const { return peak_bytes_; }
  /// The number of allocations so far.
  [[nodiscard]] std::uint64_t allocations() const { return allocations_; }

  // On a GPU, these are queued on the current stream. Only the last two block the host.
  [[nodiscard]] void* allocate(std::size_t bytes, MemoryKind kind = MemoryKind::pooled);
  void release(void* memory, std::size_t bytes, MemoryKind kind = MemoryKind::pooled);
  /// Declares that this memory's contents are no longer needed. `gpu_schedule` fills it with NaN.
  void discard(void* memory, std::size_t bytes) const;
  void copy_within(void* to, const void* from, std::size_t bytes) const;
  /// As `copy_within`, from an allocation of `from_bytes` that is about to be released.
  void move_within(void* to, void* from, std::size_t from_bytes, std::size_t bytes) const;
  void upload(void* to, const void* from, std::size_t bytes) const;
  void clear(void* memory, std::size_t bytes) const;
  void download(void* to, const void* from, std::size_t bytes) const;
  void synchronize() const;

  /// The numbers below `count`, in another order each time.
  [[nodiscard]] std::vector<Index> shuffled(Index count);

 private:
  Backend backend_;
  Gpu* gpu_ = nullptr;
  ThreadPool threads_;
  std::uint64_t cache_bytes_;
  std::minstd_rand shuffler_;
  std::atomic<std::uint64_t> bytes_ = 0;
  std::atomic<std::uint64_t> peak_bytes_ = 0;
  std::atomic<std::uint64_t> allocations_ = 0;
};

}  // namespace scree
