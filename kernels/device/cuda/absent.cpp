// What a build without the CUDA Toolkit has in place of runtime.cu.
#include <stdexcept>

#include "kernels/device/gpu.hpp"

namespace scree::cuda {

bool is_built() { return false; }

VisibleGpus find_gpus() { return {.why_none = "this program was built without CUDA"}; }

std::unique_ptr<Gpu> open(int /*number*/) { throw std::runtime_error(find_gpus().why_none); }

}  // namespace scree::cuda
