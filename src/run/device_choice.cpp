#include "src/run/device_choice.hpp"

#include <algorithm>

#include "kernels/device/lanes.hpp"
#include "kernels/failure.hpp"

namespace scree {
namespace {

/// With fewer, launching kernels takes a GPU longer than the CPU takes to do their work.
constexpr std::uint64_t least_grains_for_a_gpu = 2000;

int default_threads(const Communicator& ranks) {
  // Ranks may be pinned to their own cores, share a socket, or be free to run anywhere.
  const auto all_cores = static_cast<int>(std::thread::hardware_concurrency());
  const int usable = usable_cores();
  const int sharers =
      std::max(1, (ranks.local_size() * usable + all_cores - 1) / std::max(all_cores, 1));
  return std::max(1, usable / sharers);
}

}  // namespace

void require_device(const DeviceWish& wish, const Communicator& ranks) {
  ranks.together([&] {
    instruction_set();
    std::string why_none;
    if (wish.device == "gpu" && visible_gpus(why_none).empty()) {
      throw InputError("--device gpu", "there is no GPU to use: " + why_none);
    }
  });
}

std::unique_ptr<Device> choose_device(const DeviceWish& wish, const Communicator& ranks,
                                      std::uint64_t grain_count) {
  const bool worth_a_gpu = grain_count >= least_grains_for_a_gpu * ranks.size();
  if (wish.device == "gpu" || (wish.device == "auto" && worth_a_gpu)) {
    std::string why_none;
    const auto gpus = static_cast<int>(visible_gpus(why_none).size());
    if (ranks.min(gpus) > 0) {
      return std::make_unique<Device>(Backend::gpu, 1, ranks.local_rank() % gpus);
    }
  }
  return std::make_unique<Device>(
      wish.device == "gpu-schedule" ? Backend::gpu_schedule : Backend::cpu,
      wish.threads > 0 ? wish.threads : default_threads(ranks));
}

std::string device_name(const Device& device) {
  if (device.backend() == Backend::gpu_schedule) return "gpu-schedule";
  return device.is_gpu() ? "gpu" : "cpu";
}

}  // namespace scree
