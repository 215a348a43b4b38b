// The points at which two shapes, a and b, may touch.
#pragma once

#include "kernels/device/span.hpp"
#include "kernels/math/vec3.hpp"
#include "kernels/narrow/features.hpp"

namespace scree {

struct ContactPoint {
  Vec3d normal;    ///< a unit vector, from b towards a
  double gap = 0;  ///< along the normal; negative for an overlap
  Vec3d point;     ///< on a's surface
  /// The feature id, for warm starting. It is unique among the points of the two shapes, and stays
  /// the same from step to step while they rest, roll or slide on the same features.
  Index feature = 0;
  Index triangle = no_index;  ///< the triangle of b, if b is a mesh

  [[nodiscard]] SCREE_INLINE Vec3d point_on_b() const { return point - normal * gap; }
};

/// An output buffer of contact points. It counts all that are added, and stores those that fit.
struct ContactPoints {
  Span<ContactPoint> room;
  Index count = 0;

  SCREE_INLINE void add(const ContactPoint& point) {
    if (count < room.size) room[count] = point;
    ++count;
  }
  [[nodiscard]] SCREE_INLINE Index stored() const { return min(count, room.size); }
};

}  // namespace scree
