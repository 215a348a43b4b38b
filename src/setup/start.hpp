// Where the named bodies are at t = 0.
#pragma once

#include <vector>

#include "kernels/bodies/shared_body.hpp"
#include "src/scene/scene.hpp"

namespace scree {

/// The values that formulas read before the first step. All are zero except each body's declared
/// pose and velocities, and the size of a periodic cell.
std::vector<double> starting_readings(const Scene& scene);

/// The declared pose, moved by the motion's offsets. Free components are not moved.
Pose starting_pose(const BodyTable& body, Readings readings);

/// The translation and rotation of a prescribed motion at the start.
Screw starting_offset(const Motion& motion, Readings readings);

}  // namespace scree
