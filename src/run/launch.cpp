#include "src/run/launch.hpp"

#include <fmt/core.h>

#include "kernels/failure.hpp"
#include "src/restart/beginning.hpp"
#include "src/run/device_choice.hpp"
#include "src/scene/solver_choice.hpp"

namespace scree {
namespace {

void require_gpu_memory(const Scene& scene, const Device& device, std::uint64_t own_grains) {
  const std::uint64_t needed = own_grains * bytes_per_grain;
  if (!device.is_gpu() || needed <= device.free_gpu_bytes()) return;
  throw InputError(
      scene.file.string(),
      fmt::format("a rank's {} grains need about {:.1f} GB, but its GPU has {:.1f} GB free; use "
                  "more GPUs, or --device cpu",
                  own_grains, static_cast<double>(needed) / 1e9,
                  static_cast<double>(device.free_gpu_bytes()) / 1e9));
}

void require_one_cpu(const Scene& scene, const DeviceWish& wish, const Communicator& ranks) {
  if (scene.solver.is_for_kernels() || (ranks.size() == 1 && wish.device != "gpu")) return;
  throw InputError(scene.file.string(),
                   fmt::format("{} {}. That needs the method accelerated or pgj, with the friction "
                               "model coulomb, relaxed or none",
                               beyond_the_kernels(scene.solver),
                               ranks.size() > 1 ? "runs on one rank, and cannot be spread over more"
                                                : "cannot run on a GPU"));
}

}  // namespace

Scene load_scene(const std::function<Scene()>& load, const DeviceWish& wish,
                 const Communicator& ranks) {
  Scene scene;
  ranks.together([&] { scene = load(); });
  require_one_cpu(scene, wish, ranks);
  require_device(wish, ranks);
  return scene;
}

Launch::Launch(Scene scene, const DeviceWish& wish, const Communicator& ranks, PhaseClock& clock,
               const std::optional<Checkpoint>& checkpoint)
    : scene_(std::move(scene)) {
  Beginning beginning = checkpoint ? resume(scene_, *checkpoint, ranks) : begin(scene_, ranks);
  model_.emplace(scene_, beginning.census);
  device_ = choose_device(
      wish, ranks, scene_.solver.is_for_kernels() ? expected_grains(scene_, beginning.census) : 0);
  ranks.together(
      [&] { require_gpu_memory(scene_, *device_, beginning.origin.grains.grains.size()); });
  context_.emplace(RankContext{*device_, ranks, clock});
  simulation_.emplace(*context_, *model_, std::move(beginning.origin));
}

}  // namespace scree
