// scree contacts
#include <fmt/format.h>

#include "kernels/failure.hpp"
#include "src/program/commands.hpp"
#include "src/results/contact_list.hpp"
#include "src/results/ownership.hpp"
#include "src/run/launch.hpp"

namespace scree {
namespace {

void refuse_to_replace_input(const Scene& scene, const std::filesystem::path& out) {
  for (const std::filesystem::path& input : scene.input_files()) {
    std::error_code absent;
    if (std::filesystem::equivalent(input, out, absent)) {
      throw InputError("--out", out.string() + " is an input of this scene; choose another name");
    }
  }
}

}  // namespace

void list_contacts(const Options& options, const Communicator& ranks) {
  PhaseClock clock;
  const auto load = [&] { return read_scene(options.scene, options.overrides); };
  const Scene scene = load_scene(load, options.device_request(), ranks);
  ranks.together([&] {
    refuse_to_replace_input(scene, options.out);
    if (!options.overwrite) refuse_to_replace(options.out);
  });
  Launch launch(scene, options.device_request(), ranks, clock);
  const std::vector<TouchingPair> pairs = [&] {
    const auto phase = clock.enter(Phase::detect);
    return launch.simulation().own_touching_pairs();
  }();
  const std::uint64_t count = ranks.sum(pairs.size());
  write_contact_list(options.out, pairs, ranks);
  if (!ranks.is_root()) return;
  fmt::print("{} contacts are in {}\n", count, options.out.string());
  fmt::print("Detection took {:.3f} s\n", clock.seconds(Phase::detect));
}

}  // namespace scree
