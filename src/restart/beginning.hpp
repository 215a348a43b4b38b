// The three ways to start a run: from a scene, from another run's state, or from its own
// checkpoint.
#pragma once

#include "src/restart/checkpoint.hpp"
#include "src/setup/grain_budget.hpp"

namespace scree {

/// What a `Simulation` is built from: the counts and sizes of the grains, and the initial state.
struct Beginning {
  Census census;
  InitialState initial_state;
};

// All three functions are collective, and throw InputError. A checkpoint overrides the initial
// state of the scene's named bodies. `host_bytes` is the host memory that must be free for each
// grain.

/// Starts from the scene alone, or calls `branch` if the scene has a `start.from`.
Beginning begin(Scene& scene, const Communicator& ranks,
                std::uint64_t host_bytes = bytes_per_grain);

/// Starts at t = 0 from the checkpoint in `start.from`. Grains tables, bodies and joints take over
/// the state of those with the same name in that run.
Beginning branch(Scene& scene, const Communicator& ranks, std::uint64_t host_bytes);

/// Continues an earlier run of the same scene from its checkpoint, with that run's defaults.
Beginning resume(Scene& scene, const Checkpoint& checkpoint, const Communicator& ranks,
                 std::uint64_t host_bytes);

}  // namespace scree
