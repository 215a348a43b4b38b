// final.csv: every body's state, with digits enough to start another run from it.
#pragma once

#include <filesystem>
#include <span>

#include "comm/communicator.hpp"
#include "src/scene/scene.hpp"
#include "src/step/report.hpp"

namespace scree {

/// Collective.
void write_final_state(const std::filesystem::path& path, const Scene& scene,
                       const StepReport& report, std::span<const Grain> own_grains,
                       const Communicator& ranks);

}  // namespace scree
