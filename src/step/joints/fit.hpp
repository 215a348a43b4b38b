// The geometry of each type of joint: which ways it holds, and how well two frames fit.
#pragma once

#include <array>

#include "kernels/bodies/shared_body.hpp"
#include "kernels/joints/joint_type.hpp"

namespace scree {

/// A joint's place on its two bodies. The z axis of each is that body's axis.
using JointFrames = std::array<Pose, 2>;
using Coordinates = std::array<double, 2>;

enum class Measure : std::uint8_t { none, turn, slide, distance, cone, first_yoke, second_yoke };

struct JointForm {
  Index held_shifts;  ///< 2 leaves the axis free
  Index held_turns;   ///< likewise. 1 keeps two axes at right angles
  std::array<Measure, 2> measures;

  [[nodiscard]] bool is_angle(Index coordinate) const {
    return measures[coordinate] != Measure::slide && measures[coordinate] != Measure::distance;
  }
  [[nodiscard]] bool is_line() const { return measures[0] == Measure::distance; }
};

const JointForm& form_of(JointType type);

struct Fit {
  Screw error;  ///< the shift and the turn of the second frame, in the ways that are held
  Coordinates coordinates{};
};

/// Angles go on from those `before`, by about the second body's `turn` against the first.
Fit fit_of(const JointForm& form, const JointFrames& frames, const Coordinates& before,
           const Vec3d& turn);

/// Units of force and torque on the second body, at its anchor.
struct Directions {
  std::array<Screw, 6> held;  ///< shifts, then turns. For a line, the two ways across it
  std::array<Screw, 2> coordinates;
};

Directions directions_of(const JointForm& form, const JointFrames& frames);

/// Where its forces act on each body.
std::array<Vec3d, 2> points_of(const JointForm& form, const JointFrames& frames);

/// Frames in the world with these anchors and unit axes, whose turns and slides are zero.
JointFrames frames_at(const JointForm& form, const std::array<Vec3d, 2>& anchors,
                      const std::array<Vec3d, 2>& axes);

/// The first frame, shifted and turned just so far that it fits the second.
Pose latched(const JointForm& form, const JointFrames& frames);

}  // namespace scree
