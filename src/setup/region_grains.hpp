// Makes the grains of the tables that fill a region.
#pragma once

#include <span>
#include <vector>

#include "comm/communicator.hpp"
#include "kernels/bodies/grain.hpp"
#include "src/scene/scene.hpp"

namespace scree {

/// Collective. Appends this rank's share of them, which keep clear of all ranks' `grains` and
/// `inherited`. Their ids count from 0 within each table.
void add_region_grains(const Scene& scene, const Communicator& ranks,
                       std::span<const Grain> inherited, std::vector<Grain>& grains);

}  // namespace scree
