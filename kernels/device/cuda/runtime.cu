// A GPU's memory, streams, events and graphs.
#include <algorithm>
#include <cstring>
#include <utility>

#include "kernels/device/cuda/cuda_gpu.hpp"

namespace scree::cuda {
namespace {

/// The stack of each GPU thread. The narrow phase's kernels need the most.
constexpr std::size_t stack_bytes = 2048;
constexpr std::size_t upload_room = std::size_t{4} << 20U;

__global__ void probe() {}

std::string version_of(int number) {
  return std::to_string(number / 1000) + '.' + std::to_string(number % 1000 / 10);
}

cudaDeviceProp properties_of(int number) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, number), "asking about a GPU");
  return properties;
}

void require_code_for(int number) {
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, probe);
  if (status == cudaSuccess) return;
  cudaGetLastError();
  const cudaDeviceProp gpu = properties_of(number);
  throw std::runtime_error(std::string("this program cannot run its code on the ") + gpu.name +
                           " (sm_" + std::to_string(10 * gpu.major + gpu.minor) +
                           "): " + cudaGetErrorString(status) +
                           ". Build it with a CUDA Toolkit that knows that GPU");
}

}  // namespace

bool is_built() { return true; }

VisibleGpus find_gpus() {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) return {.why_none = "no NVIDIA driver is installed"};
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess) return {count, true};
  cudaGetLastError();
  if (status != cudaErrorInsufficientDriver)
    return {0, status != cudaErrorNoDevice, cudaGetErrorString(status)};
  return {0, true,
          "the NVIDIA driver is for CUDA " + version_of(driver) + ", and this program needs " +
              version_of(CUDART_VERSION / 1000 * 1000) +
              ". Update the driver, or build with an older CUDA Toolkit"};
}

std::unique_ptr<Gpu> open(int number) { return std::make_unique<CudaGpu>(number); }

CudaGpu::CudaGpu(int number) : number_(number) {
  make_current();
  require_code_for(number);
  // The driver reserves a stack for every thread that the GPU can hold. Reserving them here keeps
  // that memory from being counted as free.
  std::size_t stack = 0;
  check(cudaDeviceGetLimit(&stack, cudaLimitStackSize), "asking for the stack's size");
  check(cudaDeviceSetLimit(cudaLimitStackSize, max(stack, stack_bytes)), "reserving stacks");

  // A rebuild frees its arrays and asks for new ones. The pool keeps them, so that this is cheap.
  cudaMemPoolProps pool{};
  pool.allocType = cudaMemAllocationTypePinned;
  pool.location.type = cudaMemLocationTypeDevice;
  pool.location.id = number;
  check(cudaMemPoolCreate(&pool_, &pool), "making a memory pool");
  std::uint64_t keep = UINT64_MAX;
  check(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &keep), "keeping memory");

  int low = 0;
  int high = 0;
  check(cudaDeviceGetStreamPriorityRange(&low, &high), "asking for priorities");
  for (const Stream each : {Stream::main, Stream::urgent}) {
    check(cudaStreamCreateWithPriority(&queue_of(each).handle, cudaStreamNonBlocking,
                                       each == Stream::urgent ? high : low),
          "making a stream");
  }
  uploads_ = static_cast<std::byte*>(allocate(MemoryKind::pinned, upload_room));
}

CudaGpu::~CudaGpu() {
  cudaSetDevice(number_);
  for (const Queue& queue : queues_) {
    if (queue.scratch != nullptr) cudaFreeAsync(queue.scratch, queue.handle);
  }
  release(MemoryKind::pinned, uploads_);
  for (const auto& [nodes, graph] : graphs_) {
    if (graph != nullptr) cudaGraphExecDestroy(graph);
  }
  for (const Queue& queue : queues_) cudaStreamDestroy(queue.handle);
  cudaMemPoolDestroy(pool_);
}

GpuInfo CudaGpu::info() const {
  const cudaDeviceProp properties = properties_of(number_);
  GpuInfo info{properties.name, properties.totalGlobalMem};
  std::ranges::copy(properties.uuid.bytes, info.uuid.begin());
  return info;
}

std::uint64_t CudaGpu::free_bytes() {
  make_current();
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for free memory");
  const auto of_pool = [&](cudaMemPoolAttr which) {
    std::uint64_t bytes = 0;
    check(cudaMemPoolGetAttribute(pool_, which, &bytes), "asking about the memory pool");
    return bytes;
  };
  return free + of_pool(cudaMemPoolAttrReservedMemCurrent) - of_pool(cudaMemPoolAttrUsedMemCurrent);
}

void* CudaGpu::allocate(MemoryKind kind, std::size_t bytes) {
  make_current();
  void* memory = nullptr;
  if (kind == MemoryKind::pooled) {
    check(cudaMallocFromPoolAsync(&memory, bytes, pool_, queue_of(stream).handle), "allocating");
  } else if (kind == MemoryKind::pinned) {
    check(cudaMallocHost(&memory, bytes), "allocating pinned memory");
  } else if (cudaMalloc(&memory, bytes) != cudaSuccess) {
    // Memory that the pool holds is not available to cudaMalloc, so trim the pool and try again.
    cudaGetLastError();
    for (const Stream each : {Stream::main, Stream::urgent}) synchronize(each);
    check(cudaMemPoolTrimTo(pool_, 0), "giving memory back");
    check(cudaMalloc(&memory, bytes), "allocating");
  }
  return memory;
}

void CudaGpu::release(MemoryKind kind, void* memory) noexcept {
  cudaSetDevice(number_);
  if (kind == MemoryKind::pooled) {
    cudaFreeAsync(memory, queue_of(stream).handle);
    return;
  }
  for (const Stream each : {Stream::main, Stream::urgent}) {
    cudaStreamSynchronize(queue_of(each).handle);
    note_wait(clocks_.now(each));
  }
  kind == MemoryKind::pinned ? cudaFreeHost(memory) : cudaFree(memory);
}

/// The current stream's scratch memory, which is kept and only ever grows.
std::byte* CudaGpu::scratch(std::size_t bytes) {
  Queue& queue = queue_of(stream);
  if (bytes > queue.scratch_bytes) {
    auto* larger = static_cast<std::byte*>(allocate(MemoryKind::pooled, 2 * bytes));
    if (queue.scratch != nullptr) release(MemoryKind::pooled, queue.scratch);
    queue = {queue.handle, larger, 2 * bytes};
    // A result's padding is copied too, and should not be uninitialised memory.
    check(cudaMemsetAsync(larger, 0, result_room, queue.handle), "clearing");
  }
  return queue.scratch;
}

cudaStream_t CudaGpu::for_kernel() {
  make_current();
  counts.launches += is_capturing_ ? 0 : 1;
  clocks_.note_kernel(stream);
  return queue_of(stream).handle;
}

cudaStream_t CudaGpu::for_transfer() {
  make_current();
  clocks_.note_copy(stream);
  return queue_of(stream).handle;
}

void CudaGpu::copy(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, for_transfer()), "copying");
}

void CudaGpu::upload(void* to, const void* from, std::size_t bytes) {
  if (clocks_.has_passed(uploads_end_)) upload_bytes_ = 0;
  if (bytes > upload_room - upload_bytes_) {
    copy(to, from, bytes);
    return synchronize();
  }
  copy(to, std::memcpy(uploads_ + upload_bytes_, from, bytes), bytes);
  upload_bytes_ += bytes;
  uploads_end_ = StreamClocks::later(uploads_end_, clocks_.now(stream));
}

void CudaGpu::download(void* to, const void* from, std::size_t bytes) {
  copy(to, from, bytes);
  synchronize();
}

void CudaGpu::clear(void* memory, std::size_t bytes) {
  check(cudaMemsetAsync(memory, 0, bytes, for_transfer()), "clearing");
}

void CudaGpu::synchronize(Stream which) {
  if (clocks_.has_passed(clocks_.now(which))) return;
  make_current();
  check(cudaStreamSynchronize(queue_of(which).handle), "waiting for the GPU");
  note_wait(clocks_.now(which));
}

void CudaGpu::note_wait(const StreamClocks::Time& until) {
  if (clocks_.has_passed(until)) return;
  clocks_.note_wait(until);
  ++counts.waits;
  counts.idle_waits += clocks_.has_kernels_left() ? 0 : 1;
}

class CudaGpu::CudaMarker final : public Marker {
 public:
  explicit CudaMarker(CudaGpu& gpu) : gpu_(gpu) {
    gpu_.make_current();
    check(cudaEventCreateWithFlags(&event_, cudaEventDisableTiming), "making an event");
  }
  ~CudaMarker() override { cudaEventDestroy(event_); }
  CudaMarker(const CudaMarker&) = delete;
  CudaMarker& operator=(const CudaMarker&) = delete;

  void record() override {
    gpu_.make_current();
    check(cudaEventRecord(event_, gpu_.queue_of(gpu_.stream).handle), "recording an event");
    time_ = gpu_.clocks_.now(gpu_.stream);
  }
  void make_stream_wait() override {
    gpu_.make_current();
    check(cudaStreamWaitEvent(gpu_.queue_of(gpu_.stream).handle, event_), "ordering streams");
    gpu_.clocks_.note_hold(gpu_.stream, time_);
  }
  void wait() override {
    if (gpu_.clocks_.has_passed(time_)) return;
    gpu_.make_current();
    check(cudaEventSynchronize(event_), "waiting for the GPU");
    gpu_.note_wait(time_);
  }

 private:
  CudaGpu& gpu_;
  cudaEvent_t event_ = nullptr;
  StreamClocks::Time time_{};
};

std::unique_ptr<Gpu::Marker> CudaGpu::make_marker() { return std::make_unique<CudaMarker>(*this); }

void CudaGpu::as_graph(const std::function<void()>& work) {
  cudaStream_t queue = for_kernel();
  check(cudaStreamBeginCapture(queue, cudaStreamCaptureModeThreadLocal), "beginning a graph");
  cudaGraph_t captured = nullptr;
  const auto end_capture = [&] {
    is_capturing_ = false;
    return cudaStreamEndCapture(queue, &captured);
  };
  is_capturing_ = true;
  try {
    work();
  } catch (...) {
    end_capture();
    throw;
  }
  check(end_capture(), "ending a graph");

  // Updating the arguments of a graph of the same shape is far quicker than instantiating one.
  std::size_t nodes = 0;
  check(cudaGraphGetNodes(captured, nullptr, &nodes), "counting a graph's nodes");
  cudaGraphExec_t& graph = graphs_[nodes];
  cudaGraphExecUpdateResultInfo why{};
  if (graph != nullptr && cudaGraphExecUpdate(graph, captured, &why) != cudaSuccess) {
    cudaGetLastError();
    cudaGraphExecDestroy(std::exchange(graph, nullptr));
  }
  if (graph == nullptr) check(cudaGraphInstantiate(&graph, captured, 0), "making a graph");
  cudaGraphDestroy(captured);
  check(cudaGraphLaunch(graph, queue), "launching a graph");
}

}  // namespace scree::cuda
