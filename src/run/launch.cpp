#include "src/run/launch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/failure.hpp"
#include "src/restart/beginning.hpp"
#include "src/run/self_test.hpp"
#include "src/scene/solver_choice.hpp"
#include "src/setup/grain_budget.hpp"

namespace scree {
namespace {

void require_gpu_memory(const Scene& scene, const Device& device, std::uint64_t own_grains) {
  const std::uint64_t needed = own_grains * bytes_per_grain;
  const std::uint64_t free = device.gpu().free_bytes();
  if (needed <= free) return;
  throw InputError(
      scene.file.string(),
      fmt::format("a rank's {} grains need about {:.1f} GB, but its GPU has {:.1f} GB free; use "
                  "more GPUs, or --device cpu",
                  own_grains, static_cast<double>(needed) / 1e9, static_cast<double>(free) / 1e9));
}

/// Whether the scene fits any host's memory. The GPU driver, which is slow to start, then need not
/// be queried for the memory budget.
bool is_surely_small(const Scene& scene) {
  return !scene.start_from && std::ranges::all_of(scene.grains, [](const GrainsTable& table) {
    const auto* fill = std::get_if<GrainFill>(&table.source);
    return fill != nullptr && fill->count < 100'000;
  });
}

void require_one_cpu(const Scene& scene, const DeviceRequest& device_request,
                     const Communicator& ranks) {
  if (scene.solver.is_for_kernels() || (ranks.size() == 1 && device_request.device != "gpu"))
    return;
  throw InputError(scene.file.string(),
                   fmt::format("{} {}. That needs the method accelerated or pgj, with the friction "
                               "model coulomb, relaxed or none",
                               host_only_setting(scene.solver),
                               ranks.size() > 1 ? "runs on one rank, and cannot be spread over more"
                                                : "cannot run on a GPU"));
}

}  // namespace

Scene load_scene(const std::function<Scene()>& load, const DeviceRequest& device_request,
                 const Communicator& ranks) {
  Scene scene;
  ranks.together([&] { scene = load(); });
  require_one_cpu(scene, device_request, ranks);
  require_device(device_request, ranks);
  return scene;
}

Launch::Launch(Scene scene, const DeviceRequest& device_request, const Communicator& ranks,
               PhaseClock& clock, const std::optional<Checkpoint>& checkpoint)
    : scene_(std::move(scene)) {
  const bool suits_a_gpu = scene_.solver.is_for_kernels();
  const bool expects_gpus =
      suits_a_gpu && !is_surely_small(scene_) && has_gpus_for(device_request, ranks);
  const std::uint64_t host_bytes = expects_gpus ? host_bytes_beside_a_gpu : bytes_per_grain;
  Beginning beginning = checkpoint ? resume(scene_, *checkpoint, ranks, host_bytes)
                                   : begin(scene_, ranks, host_bytes);
  model_.emplace(scene_, beginning.census);
  hardware_.emplace(device_request, ranks,
                    suits_a_gpu ? expected_grains(scene_, beginning.census) : 0);
  Device& device = hardware_->device();
  context_.emplace(RankContext{device, ranks, clock, hardware_->transport()});
  const std::uint64_t own_grains = beginning.initial_state.grains.grains.size();
  if (device.is_gpu()) {
    ranks.together([&] { require_gpu_memory(scene_, device, own_grains); });
    test_gpus(*model_, *context_);
  } else if (expects_gpus) {
    GrainBudget(ranks).spend(ranks.sum(own_grains), scene_.file.string());
  }
  simulation_.emplace(*context_, *model_, std::move(beginning.initial_state));
}

}  // namespace scree
