// The grains of tables that fill their regions to a solid fraction.
#pragma once

#include <span>
#include <vector>

#include "comm/communicator.hpp"
#include "kernels/bodies/grain.hpp"
#include "src/scene/scene.hpp"

namespace scree {

/// Collective. All such tables are packed together, clear of the `grains` so far and the
/// `inherited` ones. Every rank computes the same packing and appends its share, with ids that
/// count from 0 within each table. Throws InputError if the grains jam.
void add_packed_grains(const Scene& scene, const Communicator& ranks,
                       std::span<const Grain> inherited, std::vector<Grain>& grains);

}  // namespace scree
