// Memory and copies. All work is queued on the default stream, in order.
#include <utility>

#include "kernels/device/cuda_check.hpp"

namespace scree::cuda {

std::vector<Gpu> gpus(std::string& why_none) {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess) {
    int driver = 0;
    cudaDriverGetVersion(&driver);
    why_none = driver == 0 ? "no NVIDIA driver is installed" : cudaGetErrorString(status);
    return {};
  }
  std::vector<Gpu> found;
  for (int number = 0; number < count; ++number) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, number), "asking about a GPU");
    found.push_back({properties.name, properties.totalGlobalMem});
  }
  return found;
}

void use_gpu(int number) {
  check(cudaSetDevice(number), "choosing a GPU");
  // A rebuild frees its arrays and asks for new ones. The pool keeps them, so that this is cheap.
  cudaMemPool_t pool = nullptr;
  check(cudaDeviceGetDefaultMemPool(&pool, number), "finding the memory pool");
  std::uint64_t keep = UINT64_MAX;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep), "setting up memory");
}

std::uint64_t free_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for free memory");
  return free;
}

void* allocate(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocAsync(&memory, bytes, nullptr), "allocating");
  return memory;
}

void release(void* memory) { cudaFreeAsync(memory, nullptr); }

void* scratch(std::size_t bytes) {
  static void* memory = nullptr;
  static std::size_t capacity = 0;
  if (bytes > capacity) {
    if (memory != nullptr) release(std::exchange(memory, nullptr));
    capacity = 0;
    memory = allocate(2 * bytes);
    capacity = 2 * bytes;
  }
  return memory;
}

void* allocate_pinned(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, bytes), "allocating pinned memory");
  return memory;
}

void release_pinned(void* memory) { cudaFreeHost(memory); }

void copy_within(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice), "copying");
}

void upload(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice), "copying to the GPU");
}

void download(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost), "copying from the GPU");
}

void clear(void* memory, std::size_t bytes) {
  check(cudaMemsetAsync(memory, 0, bytes), "clearing");
}

void synchronize() { check(cudaStreamSynchronize(nullptr), "waiting for the GPU"); }

}  // namespace scree::cuda
