#include "src/run/device_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "comm/transport_choice.hpp"
#include "kernels/device/lanes.hpp"
#include "kernels/failure.hpp"

namespace scree {
namespace {

/// Per rank. With fewer grains, launching the kernels on a GPU takes longer than running them on
/// the CPU.
constexpr std::uint64_t least_grains_for_a_gpu = 2000;

int default_threads(const Communicator& ranks) {
  // Ranks may be pinned to their own cores, share a socket, or be free to run anywhere.
  const auto all_cores = static_cast<int>(std::thread::hardware_concurrency());
  const int usable = usable_cores();
  const int sharers =
      std::max(1, (ranks.local_size() * usable + all_cores - 1) / std::max(all_cores, 1));
  return std::max(1, usable / sharers);
}

/// Collective. The most ranks on any one GPU.
std::uint64_t most_sharers(const Gpu& gpu, const Communicator& ranks) {
  const auto uuids = ranks.all_gather(gpu.info().uuid);
  const auto among_these = static_cast<int>(std::ranges::count(uuids, uuids[ranks.rank()]));
  // The other groups of a sweep see the same GPUs, unless the launcher has given each rank its own.
  const int visible = cuda::find_gpus().count;
  const bool has_its_own = visible == 1 && std::getenv("CUDA_VISIBLE_DEVICES") != nullptr;
  return ranks.max(max(among_these, has_its_own ? 1 : (ranks.local_size() - 1) / visible + 1));
}

}  // namespace

void require_device(const DeviceRequest& device_request, const Communicator& ranks) {
  if (device_request.transport != "auto" && device_request.device != "auto" &&
      device_request.device != "gpu") {
    throw InputError(
        "--transport " + device_request.transport,
        "it carries messages between GPUs, but the device is " + device_request.device);
  }
  ranks.together([&] {
    instruction_set();
    if (device_request.device != "gpu") return;
    const cuda::VisibleGpus gpus = cuda::find_gpus();
    if (gpus.count == 0)
      throw InputError("--device gpu", "there is no GPU to use: " + gpus.why_none);
  });
}

bool has_gpus_for(const DeviceRequest& device_request, const Communicator& ranks) {
  return (device_request.device == "gpu" || device_request.device == "auto") &&
         ranks.min(cuda::find_gpus().count) > 0;
}

Hardware::Hardware(const DeviceRequest& device_request, const Communicator& ranks,
                   std::uint64_t grain_count) {
  const bool is_worth_a_gpu = grain_count >= least_grains_for_a_gpu * ranks.size();
  if (device_request.device == "gpu" || (device_request.device == "auto" && is_worth_a_gpu))
    open_gpu(device_request, ranks);
  if (!gpu_) {
    device_.emplace(device_request.device == "gpu-schedule" ? Backend::gpu_schedule : Backend::cpu,
                    device_request.threads > 0 ? device_request.threads : default_threads(ranks));
    return;
  }
  device_.emplace(*gpu_);
  connect_gpus(device_request, ranks);
}

void Hardware::open_gpu(const DeviceRequest& device_request, const Communicator& ranks) {
  const cuda::VisibleGpus gpus = cuda::find_gpus();
  if (ranks.max(gpus.has_driver ? 1 : 0) == 0) return;
  try {
    ranks.together([&] {
      const std::string who = ranks.size() > 1 ? fmt::format("on rank {}, ", ranks.rank()) : "";
      if (gpus.count == 0) throw RunError(who + gpus.why_none);
      try {
        gpu_ = cuda::open(ranks.local_rank() % gpus.count);
      } catch (const std::bad_alloc&) {
        throw RunError(who + "other programs have filled its memory");
      } catch (const std::runtime_error& error) {
        throw RunError(who + error.what());
      }
    });
  } catch (const Failure& failure) {
    gpu_.reset();
    const std::string cause = std::string("there is no GPU to use: ") + failure.what();
    if (device_request.device == "gpu") throw InputError("--device gpu", cause);
    warnings_.push_back("--device auto: this run is on the CPU, since " + cause);
  }
}

void Hardware::connect_gpus(const DeviceRequest& device_request, const Communicator& ranks) {
  const std::uint64_t sharers = most_sharers(*gpu_, ranks);
  if (sharers > 1) {
    warnings_.push_back(fmt::format(
        "--device {}: {} ranks share one GPU and take turns on it, which is slower than "
        "one rank. Start one rank for each GPU",
        device_request.device, sharers));
  }
  if (ranks.size() == 1) return;
  const TransportChoice choice =
      choose_transport(device_request.transport, *device_, ranks, sharers > 1);
  transport_ = choice.transport;
  for (const std::string& fault : choice.faults) {
    warnings_.push_back(
        fmt::format("--transport auto: {}. This run uses {}", fault, name_of(transport_.kind())));
  }
}

std::string transport_name(const Device& device, const Transport& transport, int ranks) {
  if (ranks == 1) return "none";
  return std::string(device.is_gpu() ? name_of(transport.kind()) : "mpi");
}

std::string device_name(const Device& device) {
  if (device.backend() == Backend::gpu_schedule) return "gpu-schedule";
  return device.is_gpu() ? "gpu" : "cpu";
}

}  // namespace scree
