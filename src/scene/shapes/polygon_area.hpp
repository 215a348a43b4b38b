// The area and the normal of a polygon.
#pragma once

#include <span>

#include "kernels/math/vec3.hpp"

namespace scree {

/// The normal about which the corners run counter-clockwise, with the area as its length. The
/// polygon may be concave, or a little warped.
inline Vec3d area_vector(std::span<const Vec3d> corners) {
  Vec3d twice;
  for (std::size_t i = 2; i < corners.size(); ++i) {
    twice += cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
  }
  return twice / 2.0;
}

}  // namespace scree
