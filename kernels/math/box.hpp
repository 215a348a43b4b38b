// Axis-aligned boxes.
#pragma once

#include "kernels/math/vec3.hpp"

namespace scree {

/// An axis-aligned bounding box, empty by default. Its faces may lie at infinity.
struct Box {
  Vec3d low{infinity, infinity, infinity};
  Vec3d high{-infinity, -infinity, -infinity};
};

SCREE_INLINE bool is_empty(const Box& box) { return box.low.x > box.high.x; }

/// The axis of the longest side. In a tie, the first such axis.
SCREE_INLINE int longest_axis(const Box& box) {
  const Vec3d size = box.high - box.low;
  return size.x >= max(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
}

SCREE_INLINE double longest_side(const Box& box) {
  const Vec3d size = box.high - box.low;
  return max(size.x, max(size.y, size.z));
}

SCREE_INLINE Box operator+(const Box& box, const Vec3d& shift) {
  return {box.low + shift, box.high + shift};
}

/// The box enlarged by `margin` on every side.
SCREE_INLINE Box widened(const Box& box, double margin) {
  const Vec3d corner{margin, margin, margin};
  return {box.low - corner, box.high + corner};
}

SCREE_INLINE Box box_around(const Vec3d& centre, double reach) {
  return widened({centre, centre}, reach);
}

/// The smallest box that holds both.
SCREE_INLINE Box combine(const Box& a, const Box& b) {
  return {lowest(a.low, b.low), highest(a.high, b.high)};
}

/// The low faces belong to a box and the high ones do not, so that neighbours share no point.
SCREE_INLINE bool contains(const Box& box, const Vec3d& point) {
  return box.low.x <= point.x && point.x < box.high.x && box.low.y <= point.y &&
         point.y < box.high.y && box.low.z <= point.z && point.z < box.high.z;
}

SCREE_INLINE bool intersect(const Box& a, const Box& b) {
  return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y &&
         a.low.z <= b.high.z && b.low.z <= a.high.z;
}

}  // namespace scree
