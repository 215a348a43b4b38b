// The external forces on a grain: all but those of its contacts. A new one is a term here.
//
// They act before the step's contacts are found, so that envelopes follow the path that they give.
#pragma once

#include "kernels/bodies/rules.hpp"

namespace scree {

SCREE_INLINE Vec3d external_acceleration(const Rules& rules, const Grain& /*grain*/) {
  return rules.gravity;
}

/// The velocity with which an active grain would cross this step if nothing touched it.
SCREE_INLINE Vec3d free_velocity(const Rules& rules, const Grain& grain) {
  return grain.velocity + external_acceleration(rules, grain) * rules.kick;
}

}  // namespace scree
