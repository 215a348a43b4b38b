// Reads the grains of the tables that name a file.
#pragma once

#include <vector>

#include "kernels/bodies/grain.hpp"
#include "src/scene/scene.hpp"
#include "src/setup/grain_budget.hpp"

namespace scree {

/// What reading the grain files finds, besides the grains. It is the same on all ranks.
struct GrainFileInfo {
  std::vector<bool> has_given_ids;  ///< for each of `Scene::grains`, whether its file gives the ids
  BodyId first_unused = 0;          ///< one more than the largest id given, or 0
  std::vector<std::string> warnings;
};

/// Collective. Appends this rank's share of the rows. Where a file gives no ids, they count from 0
/// within its table.
GrainFileInfo add_file_grains(const Scene& scene, const Communicator& ranks, GrainBudget& budget,
                              std::vector<Grain>& grains);

}  // namespace scree
