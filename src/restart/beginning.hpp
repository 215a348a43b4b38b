// The three ways for a run to begin.
#pragma once

#include "src/restart/checkpoint.hpp"

namespace scree {

struct Beginning {
  Census census;
  Origin origin;
};

// All are collective, and throw InputError. A checkpoint overrules where the scene's bodies begin.

/// From the scene alone, or from its `start.from`.
Beginning begin(Scene& scene, const Communicator& ranks);

/// At t = 0, with what the scene shares by NAME with the run in its `start.from`.
Beginning branch(Scene& scene, const Communicator& ranks);

/// Where an earlier run of the same scene left off, with the defaults that it had.
Beginning resume(Scene& scene, const Checkpoint& checkpoint, const Communicator& ranks);

}  // namespace scree
