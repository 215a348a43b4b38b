// A robot as it starts: its joints' coordinates, its links' poses, and which links are one body.
#pragma once

#include "src/scene/urdf/settings.hpp"

namespace scree::urdf {

/// Links that fixed joints make one body.
struct WeldedLinks {
  Index main = no_index;  ///< the link that gives the body its name and axes
  std::vector<Index> links;
  bool is_fixed = false;  ///< it is the link "world", or is fixed to that
  bool is_world = false;
};

struct Posture {
  std::vector<double> coordinates;  ///< of each joint
  std::vector<Pose> poses;          ///< of each link, in the root's axes
  std::vector<WeldedLinks> bodies;  ///< from the root outward
  std::vector<Index> body_of;       ///< for each link, its index in `bodies`
};

Posture posture_of(const Robot& robot, const Settings& settings);

}  // namespace scree::urdf
