// Writes a robot's bodies and joints as the tables of a scene. Each value keeps the place where it
// was written, in the URDF or in the scene, so that the readers of those tables can name it.
#pragma once

#include "src/scene/urdf/posture.hpp"

namespace scree::urdf {

/// The table has no `material` unless the scene gives one.
Value body_table(const WeldedLinks& body, const Robot& robot, const Posture& posture,
                 const Settings& settings);

/// Empty for a floating joint, a joint within one welded body, and a joint whose child is fixed.
std::optional<Value> joint_table(Index number, const Robot& robot, const Posture& posture,
                                 const Settings& settings);

/// `value`, as if all of it were written at `place`.
inline Value written_at(const std::string& place, Value value) {
  value.locate(place);
  return value;
}

}  // namespace scree::urdf
