// A body's `motion` may hold it in a way that a joint to the ground holds too. The solver then has
// nothing for that joint to do. Its report gets the load, since that is what a user asks it for.
#pragma once

#include <span>

#include "src/step/joints/joint.hpp"

namespace scree {

/// After the bodies of a step have moved: adds to the reactions of such joints as much of what the
/// motion exerted as they could have. `own` are all joints on the body.
void take_over_from_guide(Index body, std::span<const NamedBody> bodies,
                          std::span<const Joint> joints, std::span<const Index> own,
                          std::span<Reaction> reactions);

}  // namespace scree
