// Normalises the directions and orientations that users give.
#pragma once

#include <optional>

#include "kernels/math/pose.hpp"

namespace scree {

/// Normalises `q`; empty if it is zero. If it already has unit length to within rounding, it is
/// returned unchanged, so that the results of a run load exactly.
inline std::optional<Quaternion> with_unit_length(const Quaternion& q) {
  if (std::fabs(q.w * q.w + dot(q.v, q.v) - 1) < 1e-14) return q;
  const double largest =
      max(max(std::fabs(q.w), std::fabs(q.v.x)), max(std::fabs(q.v.y), std::fabs(q.v.z)));
  if (largest == 0) return std::nullopt;
  return normalised({q.w / largest, q.v / largest});
}

}  // namespace scree
