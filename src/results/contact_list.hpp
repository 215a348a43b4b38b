// The file that `scree contacts` writes.
#pragma once

#include <filesystem>
#include <vector>

#include "comm/communicator.hpp"
#include "src/step/report.hpp"

namespace scree {

/// Collective. Writes a,b,gap,nx,ny,nz,x,y,z for the pairs of all ranks, in order of (a, b).
void write_contact_list(const std::filesystem::path& path,
                        const std::vector<TouchingPair>& own_pairs, const Communicator& ranks);

}  // namespace scree
