// For .cu files only: turns CUDA's error codes into exceptions, and runs CUB's algorithms.
#pragma once

#include <cuda_runtime.h>

#include <new>
#include <stdexcept>
#include <string>

#include "kernels/device/cuda.hpp"

namespace scree::cuda {

inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  if (status == cudaErrorMemoryAllocation) throw std::bad_alloc();
  throw std::runtime_error(std::string("CUDA: ") + action + ": " + cudaGetErrorString(status));
}

/// CUB wants each algorithm called twice: to ask how much scratch memory it needs, and to run.
template <class Algorithm>
void run_with_scratch(const char* name, const Algorithm& algorithm) {
  std::size_t bytes = 0;
  check(algorithm(nullptr, bytes), name);
  check(algorithm(scratch(bytes + 1), bytes), name);
}

/// The same for `algorithm(scratch, bytes, Result*)`, whose result comes to the host.
template <class Result, class Algorithm>
Result result_of(const char* name, const Algorithm& algorithm) {
  constexpr std::size_t room = 256;  // keeps the scratch memory aligned as CUB needs it
  static_assert(sizeof(Result) <= room);
  std::size_t bytes = 0;
  check(algorithm(nullptr, bytes, static_cast<Result*>(nullptr)), name);
  void* memory = scratch(room + bytes);
  clear(memory, sizeof(Result));  // its padding too
  check(algorithm(static_cast<std::byte*>(memory) + room, bytes, static_cast<Result*>(memory)),
        name);
  Result result;
  download(&result, memory, sizeof result);
  return result;
}

}  // namespace scree::cuda
