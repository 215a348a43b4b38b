// The geometry of each type of joint: its constrained directions, its error and its coordinates.
#pragma once

#include <array>

#include "kernels/bodies/shared_body.hpp"
#include "kernels/joints/joint_type.hpp"

namespace scree {

/// A joint's frames on its two bodies. The z axis of each is the joint's axis on that body.
using JointFrames = std::array<Pose, 2>;
using Coordinates = std::array<double, 2>;

/// What a free coordinate of a joint measures. The yokes are the two angles of a universal joint.
enum class CoordinateKind : std::uint8_t {
  none,
  turn,
  slide,
  distance,
  cone,
  first_yoke,
  second_yoke
};

/// The constrained directions and the free coordinates of a type of joint.
struct JointForm {
  Index held_translations;  ///< constrained translations; 2 leaves the axis free
  /// Constrained rotations; 2 leaves the axis free, 1 keeps two axes at right angles.
  Index held_rotations;
  std::array<CoordinateKind, 2> measures;

  [[nodiscard]] bool is_angle(Index coordinate) const {
    return measures[coordinate] != CoordinateKind::slide &&
           measures[coordinate] != CoordinateKind::distance;
  }
  [[nodiscard]] bool is_line() const { return measures[0] == CoordinateKind::distance; }
};

const JointForm& form_of(JointType type);

/// A joint's constraint error and coordinates, for given poses of its two frames.
struct JointFit {
  Screw error;  ///< the translation and rotation of the second frame, in the constrained directions
  Coordinates coordinates{};
};

/// Measures a joint's error and coordinates. Angles are unwrapped to lie near those `before` plus
/// `turn`, the rotation of the second body relative to the first.
JointFit fit_of(const JointForm& form, const JointFrames& frames, const Coordinates& before,
                const Vec3d& turn);

/// The directions of a joint's rows, as unit forces and torques on the second body at its anchor.
struct JointDirections {
  std::array<Screw, 6> held;  ///< translations, then rotations. For a line, the two across it
  std::array<Screw, 2> coordinates;
};

JointDirections directions_of(const JointForm& form, const JointFrames& frames);

/// The point on each body at which the joint's forces act.
std::array<Vec3d, 2> points_of(const JointForm& form, const JointFrames& frames);

/// World frames with these anchors and unit axes, at which the angles and slides are zero.
JointFrames frames_at(const JointForm& form, const std::array<Vec3d, 2>& anchors,
                      const std::array<Vec3d, 2>& axes);

/// The first frame, moved and turned just enough to satisfy the joint with the second.
Pose latched(const JointForm& form, const JointFrames& frames);

}  // namespace scree
