// Sums up a run as it stands.
#pragma once

#include "src/step/simulation.hpp"

namespace scree {

/// Collective. All of a summary but its status, its error, and what has fallen.
Summary summarise(const RankContext& context, const Simulation& simulation, const HostGrains& own);

}  // namespace scree
