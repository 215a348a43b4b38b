// One joint from step to step. Each rank where it lives follows it alike, from the same numbers.
#pragma once

#include <span>
#include <vector>

#include "src/step/joints/fit.hpp"
#include "src/step/named_body.hpp"

namespace scree {

/// What a row of a joint is for.
struct Role {
  enum class Kind : std::uint8_t {
    hold,  ///< one of `Directions::held`
    sway,  ///< likewise, across a line: it damps what the step is too long to resolve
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

/// One for each of its rows.
std::vector<Role> roles_of(const JointTable& table);

/// What a motor wants of the coming step.
struct MotorCommand {
  double speed = 0;
  double behind = 0;  ///< how far its coordinate is from the position that it should have now
  double least_effort = -infinity;
  double most_effort = infinity;

  [[nodiscard]] bool is_irresistible() const { return most_effort == infinity; }
};

/// How a body crosses a step.
struct Stride {
  Pose end;
  Screw velocity;
};

/// What a joint exerted in a step, on its second body and about that body's anchor.
struct Reaction {
  Screw load;
  Vec3d lasting_force;  ///< without that of impacts, which is over before it could turn a body back
  double effort = 0;
  double miss = 0;  ///< m: by how much a motor without a largest effort fell short
  std::uint64_t holds = 0;
};

/// What a joint means to do in the coming step.
struct JointPlan {
  bool is_active = true;
  JointFrames seats;  ///< as `JointState::frames`
  Fit fit;
  std::array<MotorCommand, 2> commands;
};

class Joint {
 public:
  /// All of it that changes.
  struct Migrant {
    JointState state;
    JointPlan plan;
  };

  /// The clock and the table must outlive it. It needs `link` before anything else.
  Joint(const Clock& clock, const JointTable& table, Index number, const Migrant& migrant);

  /// Tells it where its bodies are, whenever that changes. It is fitted to them if it has not been.
  void link(std::span<const NamedBody> bodies, std::array<Index, 2> ends);

  /// Evaluates its motors. If it has just become active, it latches where its bodies are.
  void plan(Readings now, Readings next, bool active);
  /// Evaluates its motors again.
  void command_motors(Readings now, Readings next);
  /// Adds, to each of its bodies, how stiffly this force turns that body back.
  void add_stiffness(const Vec3d& force, std::vector<Tensor>& stiffnesses) const;
  /// Ends the step, once the bodies have.
  JointReport advance(const Reaction& reaction);

  /// In the scene.
  [[nodiscard]] Index number() const { return number_; }
  /// The places of its bodies on this rank, with `no_index` for the ground.
  [[nodiscard]] const std::array<Index, 2>& ends() const { return ends_; }
  [[nodiscard]] Migrant migrant() const { return {state_, plan_}; }
  [[nodiscard]] const Clock& clock() const { return clock_; }
  [[nodiscard]] const JointTable& table() const { return table_; }
  [[nodiscard]] const JointForm& form() const { return form_of(table_.type); }
  [[nodiscard]] const std::vector<Role>& roles() const { return roles_; }
  [[nodiscard]] const JointState& state() const { return state_; }
  [[nodiscard]] bool is_active() const { return plan_.is_active; }
  [[nodiscard]] const MotorCommand& command(Index coordinate) const {
    return plan_.commands[coordinate];
  }
  /// Where a spring is slack, or a distance is held.
  [[nodiscard]] double rest(Index coordinate) const;
  /// What turns a change of a coordinate into metres.
  [[nodiscard]] double arm(Index coordinate) const {
    return form().is_angle(coordinate) ? size_ : 1;
  }
  /// The extent of its smaller body.
  [[nodiscard]] double size() const { return size_; }

  [[nodiscard]] JointFrames frames() const;
  [[nodiscard]] const Fit& fit() const { return plan_.fit; }
  /// With a stride for each named body.
  [[nodiscard]] Fit fit_after(std::span<const Stride> strides) const;
  /// m: the largest by which a fit breaks the joint or its limits.
  [[nodiscard]] double error_of(const Fit& fit) const;

 private:
  [[nodiscard]] Pose pose_of(Index end) const;
  [[nodiscard]] Fit fit_between(const Stride& a, const Stride& b) const;
  [[nodiscard]] Pose in_own_axes(Index end, const Pose& frame) const;

  const JointTable& table_;
  Index number_;
  std::span<const NamedBody> bodies_;
  std::array<Index, 2> ends_{};
  const Clock& clock_;
  double size_ = infinity;
  std::vector<Role> roles_;

  JointState state_;
  JointPlan plan_;
};

}  // namespace scree
