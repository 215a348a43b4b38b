// The interface to the code that nvcc compiles. Nothing here names a CUDA type.
//
// The linker chooses what is behind it: kernels/device/cuda/, built with the CUDA Toolkit or
// without, or the same files built against the tests' stand-in for a GPU.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "kernels/device/span.hpp"

namespace scree {

/// A queue of work on a GPU. The two streams run concurrently, and only events order them.
enum class Stream : std::uint8_t {
  main,
  urgent,  ///< for short work that the host or another rank is waiting for
};

enum class MemoryKind : std::uint8_t {
  pooled,  ///< on the GPU, from a stream-ordered memory pool
  fixed,   ///< on the GPU, at an address that MPI and NCCL may register with a network
  pinned,  ///< on the host, where a stream can copy to and from it
};

struct GpuInfo {
  std::string name;
  std::uint64_t bytes = 0;
  std::array<char, 16> uuid{};  ///< the same in every process, unlike a GPU's number
};

/// Counts of kernel launches and of the host's waits for the GPU.
struct GpuCounts {
  std::uint64_t launches = 0;
  std::uint64_t waits = 0;       ///< times that the host blocked on the GPU
  std::uint64_t idle_waits = 0;  ///< those waits after which the GPU had no kernel queued
};

/// The buffer of one message, with the rank that it goes to or comes from.
struct PeerBuffer {
  int rank;
  std::span<std::byte> bytes;
};

/// An NCCL communicator over the GPUs of all ranks. Its transfers are queued on the current stream.
class NcclLink {
 public:
  using Address = std::array<char, 128>;

  virtual ~NcclLink() = default;
  /// Makes NCCL's unique id. One rank calls it, and passes the result to the others.
  virtual Address make_address() = 0;
  /// Collective.
  virtual void join(const Address& address, int rank, int ranks) = 0;
  /// Collective, so it cannot be left to the destructor: one rank may unwind alone, after an error
  /// of its own. A link that is never closed lasts until the process ends.
  virtual void close() = 0;
  virtual void exchange(std::span<const PeerBuffer> out, std::span<const PeerBuffer> in) = 0;
  /// Collective. Sums over all ranks in place, modulo 2⁶⁴.
  virtual void sum(Span<std::uint64_t> values) = 0;
};

/// One rank's GPU. Work is queued on the current stream, and a member blocks the host only if its
/// comment says so. Errors are thrown as std::bad_alloc or std::runtime_error.
class Gpu {
 public:
  /// A point in a stream: a CUDA event.
  class Marker {
   public:
    virtual ~Marker() = default;
    virtual void record() = 0;
    virtual void make_stream_wait() = 0;
    virtual void wait() = 0;
  };

  virtual ~Gpu() = default;

  Stream stream = Stream::main;
  GpuCounts counts;

  [[nodiscard]] virtual GpuInfo info() const = 0;
  /// The memory that is still available for arrays.
  [[nodiscard]] virtual std::uint64_t free_bytes() = 0;
  [[nodiscard]] virtual void* allocate(MemoryKind kind, std::size_t bytes) = 0;
  /// Unless the memory is pooled, it waits for both streams.
  virtual void release(MemoryKind kind, void* memory) noexcept = 0;

  /// Copies between any two kinds of memory.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  /// Copies from any memory of the host, which the caller may change as soon as this returns.
  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  /// Copies to any memory of the host, and waits for that.
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;
  virtual void clear(void* memory, std::size_t bytes) = 0;
  /// Waits for the current stream.
  virtual void synchronize() = 0;
  [[nodiscard]] virtual std::unique_ptr<Marker> make_marker() = 0;
  /// Captures what `work` queues and launches it as one CUDA graph. `work` may queue only kernels
  /// and `clear`, on one stream.
  virtual void as_graph(const std::function<void()>& work) = 0;

  // See primitives.hpp.
  virtual void exclusive_scan(Span<Index> values) = 0;
  virtual void sort_by_key(Span<std::uint64_t> keys, Span<Index> values, int key_bits) = 0;
  virtual void select(Span<const std::uint8_t> flags, std::uint8_t low, std::uint8_t high,
                      Span<Index> positions, Index* count) = 0;
  virtual void histogram(Span<const Index> values, Span<Index> bins) = 0;

  /// Throws if NCCL is not built in, or not installed.
  [[nodiscard]] virtual std::unique_ptr<NcclLink> load_nccl() = 0;
};

namespace cuda {

bool is_built();

struct VisibleGpus {
  int count = 0;            ///< the GPUs that this process can see
  bool has_driver = false;  ///< without a driver, the machine is not meant to have a GPU
  std::string why_none;
};

VisibleGpus find_gpus();
/// Opens a GPU. If this program cannot use it, throws a std::runtime_error that says why.
std::unique_ptr<Gpu> open(int number);

// These are defined in launch.hpp, and instantiated in kernels.cu, narrow.cu and solver.cu.
template <class Kernel>
void for_each(Gpu& gpu, Index count, const Kernel& kernel);
/// The result is in the stream's scratch memory on the GPU, and is valid until the stream's next
/// CUB algorithm.
template <class Kernel>
const typename Kernel::Result* reduce(Gpu& gpu, Index count, const Kernel& kernel);

}  // namespace cuda
}  // namespace scree
