// The kinds of joint.
#pragma once

#include <cstdint>

namespace scree {

/// Each leaves its bodies up to two coordinates that can be limited, sprung or driven.
enum class JointType : std::uint8_t {
  fixed,        ///< none
  spherical,    ///< the angle between the two bodies' axes, which can only be limited
  revolute,     ///< the turn about the axis
  prismatic,    ///< the slide along the axis
  cylindrical,  ///< the turn, and second the slide
  universal,    ///< the turn about the first body's axis, and second that about the other's
  distance,     ///< the distance of the anchors, held unless it is limited or driven
  spring,       ///< the same, never held
};

}  // namespace scree
