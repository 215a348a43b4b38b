// One joint from step to step. Every rank that holds it computes the same, from the same numbers.
#pragma once

#include <span>
#include <vector>

#include "src/step/joints/fit.hpp"
#include "src/step/named_body.hpp"

namespace scree {

/// What a row of a joint is for.
struct RowRole {
  enum class Kind : std::uint8_t {
    hold,  ///< one of `JointDirections::held`
    sway,  ///< as `hold`, but across a line: damps sway that the step is too long to resolve
    // The rest act along a coordinate.
    rod,
    motor,
    spring,
    friction,
    low_limit,
    high_limit,
  };

  Kind kind;
  Index index;

  [[nodiscard]] bool is_coordinate() const { return kind != Kind::hold && kind != Kind::sway; }
};

/// The role of each of a joint's rows.
std::vector<RowRole> roles_of(const JointTable& table);

/// A motor's target and effort limits for the coming step.
struct MotorCommand {
  double speed = 0;
  double behind = 0;  ///< the position error to make up: the target less the coordinate
  double least_effort = -infinity;
  double most_effort = infinity;

  [[nodiscard]] bool has_unlimited_effort() const { return most_effort == infinity; }
};

/// A body's motion in a step: its pose at the end, and its velocity.
struct StepMotion {
  Pose end;
  Screw velocity;
};

/// What a joint exerted in a step, on its second body and about that body's anchor.
struct Reaction {
  Screw load;
  Vec3d lasting_force;  ///< without impacts, which end too soon to add geometric stiffness
  double effort = 0;
  double miss = 0;  ///< m: by how much a motor without an effort limit missed its target
  std::uint64_t holds = 0;
};

/// A joint's frames, error and motor commands at the start of the coming step.
struct JointPlan {
  bool is_active = true;
  JointFrames local_frames;  ///< as `JointState::frames`
  JointFit fit;
  std::array<MotorCommand, 2> commands;
};

class Joint {
 public:
  /// The mutable state, which is sent when the joint migrates to another rank.
  struct Migrant {
    JointState state;
    JointPlan plan;
  };

  /// The clock and the table must outlive it. It needs `link` before anything else.
  Joint(const Clock& clock, const JointTable& table, Index number, const Migrant& migrant);

  /// Binds it to its bodies; call whenever their local indices change. Sets its frames if it has
  /// none.
  void link(std::span<const NamedBody> bodies, std::array<Index, 2> ends);

  /// Evaluates its motors. If it has just become active, it latches at its bodies' present poses.
  void plan(Readings now, Readings next, bool active);
  /// Evaluates its motors again.
  void command_motors(Readings now, Readings next);
  /// Adds the geometric stiffness of this joint force to each of its bodies: see
  /// `NamedBody::brace`.
  void add_stiffness(const Vec3d& force, std::vector<Tensor>& stiffnesses) const;
  /// Ends the step. Call after the bodies have moved.
  JointReport advance(const Reaction& reaction);

  /// Its index in the scene.
  [[nodiscard]] Index number() const { return number_; }
  /// The local indices of its bodies, with `no_index` for the ground.
  [[nodiscard]] const std::array<Index, 2>& ends() const { return ends_; }
  [[nodiscard]] Migrant migrant() const { return {state_, plan_}; }
  [[nodiscard]] const Clock& clock() const { return clock_; }
  [[nodiscard]] const JointTable& table() const { return table_; }
  [[nodiscard]] const JointForm& form() const { return form_of(table_.type); }
  [[nodiscard]] const std::vector<RowRole>& roles() const { return roles_; }
  [[nodiscard]] const JointState& state() const { return state_; }
  [[nodiscard]] bool is_active() const { return plan_.is_active; }
  [[nodiscard]] const MotorCommand& command(Index coordinate) const {
    return plan_.commands[coordinate];
  }
  /// The rest position of a spring, or the length of a rod.
  [[nodiscard]] double rest(Index coordinate) const;
  /// The factor that converts a change of a coordinate to metres.
  [[nodiscard]] double arm(Index coordinate) const {
    return form().is_angle(coordinate) ? size_ : 1;
  }
  /// The extent of its smaller body.
  [[nodiscard]] double size() const { return size_; }

  [[nodiscard]] JointFrames frames() const;
  [[nodiscard]] const JointFit& fit() const { return plan_.fit; }
  /// Its error and coordinates after the given motions, one for each named body.
  [[nodiscard]] JointFit fit_after(std::span<const StepMotion> motions) const;
  /// m: the largest violation of the joint or its limits.
  [[nodiscard]] double error_of(const JointFit& fit) const;

 private:
  [[nodiscard]] Pose pose_of(Index end) const;
  [[nodiscard]] JointFit fit_between(const StepMotion& a, const StepMotion& b) const;
  [[nodiscard]] Pose in_own_axes(Index end, const Pose& frame) const;

  const JointTable& table_;
  Index number_;
  std::span<const NamedBody> bodies_;
  std::array<Index, 2> ends_{};
  const Clock& clock_;
  double size_ = infinity;
  std::vector<RowRole> roles_;

  JointState state_;
  JointPlan plan_;
};

}  // namespace scree
