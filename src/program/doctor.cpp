// scree doctor
#include <fmt/format.h>
#include <unistd.h>

#include <array>

#include "comm/messages.hpp"
#include "kernels/device/lanes.hpp"
#include "kernels/failure.hpp"
#include "src/program/commands.hpp"
#include "src/results/state_hash.hpp"
#include "src/run/device_choice.hpp"
#include "src/run/launch.hpp"

namespace scree {
namespace {

/// The test scene, a small heap under a ball. It has contacts of every kind, on every rank.
constexpr std::string_view test_scene = R"(
time = { step = 2e-3, end = 0.4 }
solver.iterations = 60
material.glass = { density = 2500, friction = 0.4 }
body.tank = { material = "glass", shape = { type = "tank", size = [0.12, 0.12, 0.3] } }
body.ball = { material = "glass", shape = { type = "sphere", radius = 0.025 }, position = [0, 0, 0.125] }

[grains.bed]
material = "glass"
count = 120
radius = [0.009, 0.01]
region = { type = "box", min = [-0.06, -0.06, 0], max = [0.06, 0.06, 0.1] }
)";

struct TestResult {
  std::uint64_t hash;
  double support;  ///< the mean force on the tank ÷ the weight in it, over the second half
};

TestResult run_test(const DeviceRequest& device_request, const Communicator& ranks) {
  PhaseClock clock;
  const Scene scene = parse_scene(test_scene, "self-test");
  Launch launch(scene, device_request, ranks, clock);
  Simulation& simulation = launch.simulation();
  const std::uint64_t half = scene.step_count / 2;
  double force = 0;
  while (!simulation.is_finished()) {
    simulation.step();
    if (simulation.report().step > half) force += simulation.report().named[0].force.z;
  }
  return {state_hash(simulation.own_grains().all(), simulation.report(), ranks),
          force / static_cast<double>(half) / (launch.model().moving_mass * scene.gravity.z)};
}

std::string describe_rank(const Communicator& ranks, Device& device) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  const cuda::VisibleGpus gpus = cuda::find_gpus();
  std::string gpu = gpus.count == 0 ? "no GPU: " + gpus.why_none : "its GPU is not used";
  if (device.is_gpu()) {
    const GpuInfo info = device.gpu().info();
    gpu = fmt::format("GPU {} of {}: {}, {:.0f} GB", ranks.local_rank() % gpus.count, gpus.count,
                      info.name, static_cast<double>(info.bytes) / 1e9);
  }
  return fmt::format("rank {} on {}: {} of {} cores, {} threads, {} vectors; {}\n", ranks.rank(),
                     host.data(), usable_cores(), std::thread::hardware_concurrency(),
                     device.threads().size(), name_of(instruction_set()), gpu);
}

}  // namespace

void examine_machine(const Options& options, const Communicator& ranks) {
  require_device(options.device_request(), ranks);
  Hardware hardware(options.device_request(), ranks, ~std::uint64_t{0});
  Device& device = hardware.device();
  const std::string line = describe_rank(ranks, device);
  const std::vector<char> lines = ranks.concatenate(std::vector<char>(line.begin(), line.end()));
  if (ranks.is_root()) {
    fmt::print("MPI: {}, {}CUDA-aware; {} ranks\n", mpi_library(),
               mpi_is_cuda_aware() ? "" : "not ", ranks.size());
    fmt::print("transport: {}\n", transport_name(device, hardware.transport(), ranks.size()));
    fmt::print("CUDA: {}\n{}", cuda::is_built() ? "built in" : "not built in",
               std::string_view(lines.data(), lines.size()));
    for (const std::string& warning : hardware.warnings()) print_warning(warning);
    if (ranks.local_size() > 1 && usable_cores() == 1 && !device.is_gpu()) {
      fmt::print("Each rank is bound to one core. For threads, give mpirun --bind-to none.\n");
    }
  }

  const TestResult spread = run_test(
      {device_name(device), options.threads, device.is_gpu() ? options.transport : "auto"}, ranks);
  ranks.together([&] {
    if (!ranks.is_root()) return;
    const TestResult alone = run_test({.device = "cpu", .threads = 1}, Communicator{});
    fmt::print(
        "self-test: hash {:016x} on these ranks ({}), {:016x} on one core; the floor "
        "carries {:.1f}% of the weight\n",
        spread.hash, device_name(device), alone.hash, 100 * spread.support);
    if (spread.hash != alone.hash) throw RunError("the self-test's hashes differ");
    if (!(std::fabs(spread.support - 1) < 0.05)) throw RunError("the self-test's floor gave way");
    fmt::print("All is well.\n");
  });
}

}  // namespace scree
