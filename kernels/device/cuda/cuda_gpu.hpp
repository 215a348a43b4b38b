// For .cu files only: the implementation of Gpu on the CUDA runtime.
#pragma once

#include <cuda_runtime.h>

#include <map>
#include <new>
#include <stdexcept>
#include <string>

#include "kernels/device/cuda/stream_clocks.hpp"
#include "kernels/device/gpu.hpp"

namespace scree::cuda {

inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // clears the error, or CUB would report it as its own
  if (status == cudaErrorMemoryAllocation) throw std::bad_alloc();
  throw std::runtime_error(std::string("CUDA: ") + action + ": " + cudaGetErrorString(status));
}

class CudaGpu final : public Gpu {
 public:
  explicit CudaGpu(int number);
  ~CudaGpu() override;
  CudaGpu(const CudaGpu&) = delete;
  CudaGpu& operator=(const CudaGpu&) = delete;

  // runtime.cu
  [[nodiscard]] GpuInfo info() const override;
  std::uint64_t free_bytes() override;
  void* allocate(MemoryKind kind, std::size_t bytes) override;
  void release(MemoryKind kind, void* memory) noexcept override;
  void copy(void* to, const void* from, std::size_t bytes) override;
  void upload(void* to, const void* from, std::size_t bytes) override;
  void download(void* to, const void* from, std::size_t bytes) override;
  void clear(void* memory, std::size_t bytes) override;
  void synchronize() override { synchronize(stream); }
  std::unique_ptr<Marker> make_marker() override;
  void as_graph(const std::function<void()>& work) override;

  // primitives.cu
  void exclusive_scan(Span<Index> values) override;
  void sort_by_key(Span<std::uint64_t> keys, Span<Index> values, int key_bits) override;
  void select(Span<const std::uint8_t> flags, std::uint8_t low, std::uint8_t high,
              Span<Index> positions, Index* count) override;
  void histogram(Span<const Index> values, Span<Index> bins) override;

  // nccl.cu
  std::unique_ptr<NcclLink> load_nccl() override;

  /// CUDA's current device is a setting of each thread, which a program that embeds Scree may
  /// change between any two calls. So this precedes every call of CUDA.
  void make_current() const { check(cudaSetDevice(number_), "choosing a GPU"); }
  /// The current stream. Each also records that a kernel or a transfer is about to be queued.
  cudaStream_t for_kernel();
  cudaStream_t for_transfer();
  [[nodiscard]] bool is_capturing() const { return is_capturing_; }

  /// Runs `algorithm(scratch, bytes, stream, room)` of CUB, which is called twice: to ask how much
  /// scratch memory it needs, and to run. Returns the `room`, which may take a small result.
  template <class Algorithm>
  void* run_with_scratch(const char* name, const Algorithm& algorithm) {
    cudaStream_t queue = for_kernel();
    std::size_t bytes = 0;
    check(algorithm(nullptr, bytes, queue, nullptr), name);
    std::byte* room = scratch(result_room + bytes + 1);
    check(algorithm(room + result_room, bytes, queue, room), name);
    return room;
  }
  static constexpr std::size_t result_room = 256;  // keeps the rest aligned as CUB needs it

 private:
  class CudaMarker;

  struct Queue {
    cudaStream_t handle = nullptr;
    std::byte* scratch = nullptr;
    std::size_t scratch_bytes = 0;
  };

  Queue& queue_of(Stream which) { return queues_[static_cast<std::size_t>(which)]; }
  std::byte* scratch(std::size_t bytes);
  void synchronize(Stream which);
  void note_wait(const StreamClocks::Time& until);

  int number_;
  cudaMemPool_t pool_ = nullptr;
  std::array<Queue, 2> queues_;
  StreamClocks clocks_;

  /// A pinned staging buffer, in which small uploads lie one after another until they are copied.
  std::byte* uploads_ = nullptr;
  std::size_t upload_bytes_ = 0;
  StreamClocks::Time uploads_end_{};

  bool is_capturing_ = false;
  std::map<std::size_t, cudaGraphExec_t> graphs_;  ///< by their number of nodes
};

}  // namespace scree::cuda
