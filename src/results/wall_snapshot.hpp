// A map of the loads on a named body, at one time.
#pragma once

#include "comm/shared_file.hpp"
#include "src/step/wall_map.hpp"

namespace scree {

/// Not collective: one rank writes the whole file. `pose` is that of the map's body.
void write_wall_snapshot(SharedFile& file, double time, const WallMap& map, const Pose& pose);

}  // namespace scree
