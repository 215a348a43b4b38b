// Writes a robot's bodies and joints as the tables of a scene. Each value keeps the place where it
// was written, in the URDF or in the scene, so that the readers of those tables can name it.
#pragma once

#include "src/scene/urdf/posture.hpp"

namespace scree::urdf {

/// It has no `material` unless the scene gives one.
Value body_table(const Weldment& body, const Robot& robot, const Posture& posture,
                 const Settings& settings);

/// Empty for a joint that is floating, or that a weld or fixed bodies stand for.
std::optional<Value> joint_table(Index number, const Robot& robot, const Posture& posture,
                                 const Settings& settings);

/// `value`, as if all of it were written at `place`.
inline Value written_at(const std::string& place, Value value) {
  value.locate(place);
  return value;
}

}  // namespace scree::urdf
