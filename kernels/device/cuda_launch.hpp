// For .cu files only: launches kernels on a GPU.
#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_reduce.cuh>

#include "kernels/device/cuda_check.hpp"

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

/// Whether this GPU runs the code above that waits for the kernel before it. If so, it may be
/// launched while that one ends, which saves about a microsecond.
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
void for_each(Index count, const Kernel& kernel) {
  static const bool may_overlap = waits_by_itself<Kernel>();
  cudaLaunchAttribute overlap{cudaLaunchAttributeProgrammaticStreamSerialization};
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t launch{.gridDim = (count - 1) / block_size + 1,
                                  .blockDim = block_size,
                                  .attrs = &overlap,
                                  .numAttrs = may_overlap ? 1U : 0U};
  check(cudaLaunchKernelEx(&launch, run<Kernel>, count, kernel), "launching a kernel");
}

template <class Kernel>
typename Kernel::Result reduce(Index count, const Kernel& kernel) {
  using Result = typename Kernel::Result;
  const auto terms = thrust::make_transform_iterator(thrust::counting_iterator<Index>(0), kernel);
  return result_of<Result>("reducing", [&](void* memory, std::size_t& bytes, Result* result) {
    return cub::DeviceReduce::Reduce(memory, bytes, terms, result, static_cast<int>(count),
                                     Combine{}, Result{});
  });
}

}  // namespace scree::cuda
