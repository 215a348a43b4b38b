// Reads the grains of the tables that name a file.
#pragma once

#include <vector>

#include "kernels/bodies/grain.hpp"
#include "src/scene/scene.hpp"
#include "src/setup/grain_budget.hpp"

namespace scree {

/// What the files say besides their rows. It is the same on all ranks.
struct FileFacts {
  std::vector<bool> are_given;  ///< for each of `Scene::grains`
  BodyId first_unused = 0;      ///< follows the largest that is given
  std::vector<std::string> warnings;
};

/// Collective. Appends this rank's share of the rows. Where a file gives no ids, they count from 0
/// within its table.
FileFacts add_file_grains(const Scene& scene, const Communicator& ranks, GrainBudget& budget,
                          std::vector<Grain>& grains);

}  // namespace scree
