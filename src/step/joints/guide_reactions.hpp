// Reactions of joints that are redundant with a body's `motion`. If both constrain the same
// direction, the solver gives the joint no force. A user expects that load in the joint's report,
// so it is assigned to the joint afterwards.
#pragma once

#include <span>

#include "src/step/joints/joint.hpp"

namespace scree {

/// After the bodies have moved: adds to the reactions of such joints as much of the motion's force
/// as they could carry, by least squares. `own` lists all joints on the body.
void add_guide_reactions(Index body, std::span<const NamedBody> bodies,
                         std::span<const Joint> joints, std::span<const Index> own,
                         std::span<Reaction> reactions);

}  // namespace scree
