// One number that tells whether two runs reached the same state, to the last bit.
#pragma once

#include <cstdint>
#include <span>

#include "comm/communicator.hpp"
#include "src/step/report.hpp"

namespace scree {

/// Collective. The sum, modulo 2⁶⁴, of a hash of each body's id, pose and velocities. A sum does
/// not depend on which rank holds a grain, or in what order.
std::uint64_t state_hash(std::span<const Grain> own_grains, const StepReport& report,
                         const Communicator& ranks);

}  // namespace scree
