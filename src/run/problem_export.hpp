// Writes a step's contact problem as an FCLib file.
#pragma once

#include <filesystem>

#include "src/step/simulation.hpp"

namespace scree {

/// Collective. It does nothing unless the last step is one of the scene's `problem_steps`.
void export_problem(const std::filesystem::path& folder, const Model& model,
                    const Simulation& simulation, const Communicator& ranks);

}  // namespace scree
