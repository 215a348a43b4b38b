// For .cu files only: launches kernels on a GPU.
#pragma once

#include "kernels/device/gpu.hpp"

#if SCREE_WITH_CUDA

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_reduce.cuh>

#include "kernels/device/cuda/cuda_gpu.hpp"

namespace scree::cuda {

inline constexpr Index block_size = 256;

template <class Kernel>
__global__ void __launch_bounds__(block_size)
    run(Index count, const __grid_constant__ Kernel kernel) {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
  const Index i = blockIdx.x * block_size + threadIdx.x;
  if (i < count) kernel(i);
}

/// Whether `run` was compiled with its call of cudaGridDependencySynchronize for this GPU. If so,
/// it may be launched while the kernel before it ends, which saves about a microsecond.
template <class Kernel>
bool waits_by_itself() {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, run<Kernel>), "loading a kernel");
  return attributes.ptxVersion >= 90;
}

struct Combine {
  template <class T>
  __device__ T operator()(const T& a, const T& b) const {
    return combine(a, b);
  }
};

template <class Kernel>
void for_each(Gpu& gpu, Index count, const Kernel& kernel) {
  auto& driven = static_cast<CudaGpu&>(gpu);
  cudaStream_t stream = driven.for_kernel();
  static const bool may_overlap = waits_by_itself<Kernel>();
  cudaLaunchAttribute overlap{cudaLaunchAttributeProgrammaticStreamSerialization};
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t launch{.gridDim = (count - 1) / block_size + 1,
                                  .blockDim = block_size,
                                  .stream = stream,
                                  .attrs = &overlap,
                                  .numAttrs = may_overlap && !driven.is_capturing() ? 1U : 0U};
  check(cudaLaunchKernelEx(&launch, run<Kernel>, count, kernel), "launching a kernel");
}

template <class Kernel>
const typename Kernel::Result* reduce(Gpu& gpu, Index count, const Kernel& kernel) {
  using Result = typename Kernel::Result;
  static_assert(sizeof(Result) <= CudaGpu::result_room);
  const auto terms = thrust::make_transform_iterator(thrust::counting_iterator<Index>(0), kernel);
  return static_cast<const Result*>(static_cast<CudaGpu&>(gpu).run_with_scratch(
      "reducing", [&](void* scratch, std::size_t& bytes, cudaStream_t stream, void* room) {
        return cub::DeviceReduce::Reduce(scratch, bytes, terms, static_cast<Result*>(room),
                                         static_cast<int>(count), Combine{}, Result{}, stream);
      }));
}

}  // namespace scree::cuda

#else

// No Gpu can be opened, so these are never called.
namespace scree::cuda {

template <class Kernel>
void for_each(Gpu& /*gpu*/, Index /*count*/, const Kernel& /*kernel*/) {}

template <class Kernel>
const typename Kernel::Result* reduce(Gpu& /*gpu*/, Index /*count*/, const Kernel& /*kernel*/) {
  return nullptr;
}

}  // namespace scree::cuda

#endif
