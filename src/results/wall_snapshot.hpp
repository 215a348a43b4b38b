// A map of the loads on a named body, at one time.
#pragma once

#include "comm/shared_file.hpp"
#include "src/step/wall_map.hpp"

namespace scree {

/// For one process. The body has this `pose`.
void write_wall_snapshot(SharedFile& file, double time, const WallMap& map, const Pose& pose);

}  // namespace scree
