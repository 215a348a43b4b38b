// Hands grains that have left a rank's box to their new owners, however far away.
#pragma once

#include "comm/communicator.hpp"
#include "decomposition/cuts.hpp"
#include "kernels/bodies/grain_store.hpp"

namespace scree {

/// Collective. Of the grains at the ascending positions `chosen`, each goes to the owner of its
/// anchor. The impulses that they remember go with them.
void migrate(Device& device, const Communicator& ranks, const Cuts& cuts,
             const Array<Index>& chosen, GrainStore& store);

}  // namespace scree
