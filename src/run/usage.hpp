// Gathers the summary of a run at its current step.
#pragma once

#include "src/step/simulation.hpp"

namespace scree {

/// Collective. The caller fills in the status, the error, the first step, the fallen bodies and the
/// warnings.
Summary summarise(const RankContext& context, const Simulation& simulation, const HostGrains& own);

}  // namespace scree
