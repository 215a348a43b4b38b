// The doorway to the code that nvcc compiles. Nothing here names a CUDA type.
//
// A build without CUDA defines none of these, so every call stands in `if constexpr (cuda::built)`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "kernels/device/span.hpp"

namespace scree::cuda {

inline constexpr bool built = SCREE_WITH_CUDA != 0;

struct Gpu {
  std::string name;
  std::uint64_t bytes = 0;
};

// cuda_runtime.cu
/// The GPUs that this process may use. If there are none, `why_none` says why.
std::vector<Gpu> gpus(std::string& why_none);
void use_gpu(int number);
std::uint64_t free_bytes();
void* allocate(std::size_t bytes);
void release(void* memory);
/// Memory for one algorithm, until the next asks. It is kept, and only ever grows.
void* scratch(std::size_t bytes);
void* allocate_pinned(std::size_t bytes);
void release_pinned(void* memory);
void copy_within(void* to, const void* from, std::size_t bytes);
void upload(void* to, const void* from, std::size_t bytes);
void download(void* to, const void* from, std::size_t bytes);
void clear(void* memory, std::size_t bytes);
void synchronize();

// cuda_primitives.cu
void exclusive_scan(Span<Index> values);
void sort_by_key(Span<std::uint64_t> keys, Span<Index> values, int key_bits);
Index select(Span<const std::uint8_t> flags, std::uint8_t low, std::uint8_t high,
             Span<Index> positions);
void histogram(Span<const Index> values, Span<Index> counts);

// cuda_launch.hpp, for the kernels that cuda_kernels.cu and cuda_narrow.cu list
template <class Kernel>
void for_each(Index count, const Kernel& kernel);
template <class Kernel>
typename Kernel::Result reduce(Index count, const Kernel& kernel);

}  // namespace scree::cuda
