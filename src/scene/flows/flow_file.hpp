// Reads the velocities of a flow from a VTK file with a regular grid.
#pragma once

#include "src/scene/scene.hpp"

namespace scree {

/// ImageData in XML, or STRUCTURED_POINTS in the legacy format. `place` is that of the key which
/// names it. Throws InputError.
FlowField read_flow_file(const std::filesystem::path& path, const std::string& place);

}  // namespace scree
