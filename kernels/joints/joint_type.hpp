// The kinds of joint.
#pragma once

#include <cstdint>

namespace scree {

/// Each type has up to two coordinates, named below, that can be limited, sprung or driven.
enum class JointType : std::uint8_t {
  fixed,        ///< none
  spherical,    ///< the angle between the two bodies' axes, which can only be limited
  revolute,     ///< the turn about the axis
  prismatic,    ///< the slide along the axis
  cylindrical,  ///< the turn, then the slide
  universal,    ///< the turn about the first body's axis, then that about the second's
  distance,     ///< the distance of the anchors, held unless it is limited or driven
  spring,       ///< the distance of the anchors, never held
};

}  // namespace scree
