// Rotations and rigid placements.
#pragma once

#include "kernels/math/sine.hpp"
#include "kernels/math/vec3.hpp"

namespace scree {

struct Quaternion {
  double w = 1;
  Vec3d v;
};

SCREE_INLINE Quaternion operator*(const Quaternion& a, const Quaternion& b) {
  return {a.w * b.w - dot(a.v, b.v), b.v * a.w + a.v * b.w + cross(a.v, b.v)};
}

SCREE_INLINE Quaternion inverse(const Quaternion& q) { return {q.w, -q.v}; }

SCREE_INLINE Quaternion normalised(const Quaternion& q) {
  const double factor = 1 / root(q.w * q.w + dot(q.v, q.v));
  return {q.w * factor, q.v * factor};
}

SCREE_INLINE Vec3d rotate(const Quaternion& q, const Vec3d& a) {
  const Vec3d twice = cross(q.v, a) * 2.0;
  return a + twice * q.w + cross(q.v, twice);
}

/// `q` rotated further by the rotation vector `turn`, in world axes: the exponential map.
SCREE_INLINE Quaternion turned(const Quaternion& q, const Vec3d& turn) {
  const double squared = dot(turn, turn);
  if (squared == 0) return q;
  if (squared < 0.04) {
    // Most rotations in a step are so small that five terms of Taylor's series give all digits.
    const double fourth = squared * squared;
    const double cosine =
        1 - squared * (1.0 / 8) +
        fourth * (1.0 / 384 - squared * (1.0 / 46080) + fourth * (1.0 / 10321920));
    const double ratio =
        0.5 - squared * (1.0 / 48) +
        fourth * (1.0 / 3840 - squared * (1.0 / 645120) + fourth * (1.0 / 185794560));
    const Quaternion end = Quaternion{cosine, turn * ratio} * q;
    // Its length is 1 but for rounding, which one step of Newton's method removes.
    const double factor = 1.5 - 0.5 * (end.w * end.w + dot(end.v, end.v));
    return {end.w * factor, end.v * factor};
  }
  const double angle = root(squared);
  const SineCosine half = sine_cosine(angle / 2);
  return normalised(Quaternion{half.cosine, turn * (half.sine / angle)} * q);
}

struct Pose {
  Vec3d position;
  Quaternion orientation;
};

SCREE_INLINE Vec3d to_world(const Pose& pose, const Vec3d& local) {
  return pose.position + rotate(pose.orientation, local);
}

SCREE_INLINE Vec3d to_local(const Pose& pose, const Vec3d& world) {
  return rotate(inverse(pose.orientation), world - pose.position);
}

/// The pose in the world of something that has the pose `inner` within `outer`.
SCREE_INLINE Pose operator*(const Pose& outer, const Pose& inner) {
  return {to_world(outer, inner.position), outer.orientation * inner.orientation};
}

}  // namespace scree
