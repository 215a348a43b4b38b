// The contact network: a line for each contact that carries a force.
#pragma once

#include <span>

#include "comm/shared_file.hpp"
#include "src/step/report.hpp"

namespace scree {

/// Collective.
void write_network(SharedFile& file, double time, std::span<const ForceLink> own_links,
                   const Communicator& ranks);

}  // namespace scree
