// The motion of one named body. Every rank that holds it computes the same, from the same sums.
#pragma once

#include "kernels/bodies/rules.hpp"
#include "kernels/bodies/shared_body.hpp"
#include "src/step/clock.hpp"
#include "src/step/increments.hpp"
#include "src/step/model.hpp"
#include "src/step/report.hpp"
#include "src/step/state.hpp"

namespace scree {

/// The impulses of a step's three passes on a named body.
struct StepImpulses {
  RestitutionImpulse restitution;
  BodyImpulse solved;
  Screw joint_correction;    ///< the position correction that its joints alone would give it
  Screw overlap_correction;  ///< what overlaps add to the position correction
};

/// A body's predicted motion in the coming step, before contacts and joints act.
struct BodyPlan {
  bool is_active = true;
  Screw external;      ///< its weight, force and torque
  Screw applied;       ///< the impulse of `external`
  Tensor new_inertia;  ///< in world axes: what bracing adds in this step
  Screw velocity;
  Screw surface;  ///< the belt velocity of its surface: see SharedBody
  Mobility mobility;
  Vec3d position;  ///< of the origin at the end of the step, along the prescribed axes
  double angle = 0;
  double extra_envelope = 0;
  double joint_error = infinity;
  Screw unbalanced;
};

/// A body with a name in the scene: free, kinematic, or prescribed along some axes.
class NamedBody {
 public:
  /// The mutable state, which is sent when the body migrates to another rank.
  struct Migrant {
    NamedState state;
    BodyPlan plan;
  };

  /// The limit on (ω h)², where ω is the frequency at which a body swings on its joints and h is
  /// the step. The integration is unstable from 4 on.
  static constexpr double most_swing = 1.5;

  NamedBody(const Model& model, const Clock& clock, Index number, Readings at_start);
  NamedBody(const Model& model, const Clock& clock, Index number, const Migrant& migrant);

  /// Predicts its free flight through the coming step. `now` and `next` differ only in t: they are
  /// the two ends of the whole step. `by_fluid` is a force on its centre of mass.
  void plan(Readings now, Readings next, bool active, const Vec3d& by_fluid);
  /// Plans to stay where it is, as an immovable body.
  void plan_to_rest();
  /// The plan as kernels need it.
  [[nodiscard]] SharedBody shared(const Rules& rules) const;

  /// Joint forces turn a body back like a torsion spring: the geometric `stiffness`, in N m/rad. If
  /// the step is too long for that spring, this adds inertia (*bracing*) until it is not.
  void brace(const Tensor& stiffness);
  /// (rad/s)²: a bound on ω² of its swing on that spring, if nothing else held it.
  [[nodiscard]] double turning_rate_squared(const Tensor& stiffness) const;
  [[nodiscard]] const Mobility& mobility() const { return plan_.mobility; }
  /// Sets the largest joint error of its mechanism as the step begins, in m; infinite if braced.
  void set_joint_error(double joint_error) { plan_.joint_error = joint_error; }
  [[nodiscard]] double joint_error() const { return plan_.joint_error; }
  /// Scales its fixed-point sums for contacts that may have to stop this `mass`, in kg.
  void raise_carried_mass(double mass);
  /// Marks it as held by joints.
  void mark_jointed() { is_jointed_ = true; }
  /// An estimate of a jointed body's velocity in the coming step: that of the last, unless it has a
  /// `motion` or is inactive.
  [[nodiscard]] Screw coasting_velocity() const;
  /// Its pose at the end of the step, if it moved with this velocity.
  [[nodiscard]] Pose pose_after(const Screw& velocity) const { return moved(velocity, {}).pose; }

  // Impulses are in the kernels' unit of mass, with moments about `SharedBody::centre`.
  /// m: how far this impulse moves its outline in the step.
  [[nodiscard]] double displacement_by(const Screw& impulse) const;
  /// Whether this change of a free body's velocity takes it out of its envelope.
  [[nodiscard]] bool has_left_envelope(const Rules& rules, const Screw& change) const;
  void widen_envelope(const Rules& rules, const Screw& impulse);
  /// The fraction of a position correction that it may take in one step, among bodies of this
  /// `size`.
  [[nodiscard]] double share_of_correction(const Screw& impulse, double size) const;
  /// Moves it to the end of the step.
  void advance(const StepImpulses& impulses);
  /// Moves it by `offset`, along its free axes only.
  void shift_position(const Vec3d& offset);

  /// Its index in the scene.
  [[nodiscard]] Index number() const { return number_; }
  [[nodiscard]] Migrant migrant() const { return {state_, plan_}; }
  [[nodiscard]] const BodyTable& table() const { return table_; }
  [[nodiscard]] const Pose& pose() const { return state_.pose; }
  [[nodiscard]] Vec3d world_centre() const { return to_world(state_.pose, centre_); }
  [[nodiscard]] double extent() const { return extent_; }
  [[nodiscard]] const NamedState& state() const { return state_; }
  void restore(const NamedState& state) { state_ = state; }
  [[nodiscard]] BodyReport report() const;
  /// s: the longest step that resolves its free flight.
  [[nodiscard]] double step_limit() const;
  /// rad: its rotation in the coming step. That of a lone sphere counts as 0.
  [[nodiscard]] double turn() const;
  /// m: the size of the h³ terms of its path under this impulse, which the joint rows leave out.
  [[nodiscard]] double path_error(const Screw& impulse) const;
  [[nodiscard]] const Screw& surface_velocity() const { return plan_.surface; }
  /// The part of its planned velocity that its `motion` prescribes.
  [[nodiscard]] Screw prescribed_velocity() const;
  /// For a jointed body with a `motion`: the force and torque that its joints and that motion
  /// together exerted in the last step, about its origin.
  [[nodiscard]] const Screw& unbalanced() const { return plan_.unbalanced; }
  /// Zero for a kinematic body.
  [[nodiscard]] double kinetic_energy() const;
  [[nodiscard]] bool is_sound(const Rules& rules) const;

 private:
  /// Its state at the end of the step. Only the pose, angle and velocity are filled in.
  [[nodiscard]] NamedState moved(const Screw& velocity, const Screw& correction) const;
  [[nodiscard]] bool is_flying() const { return !is_jointed_ && state_.load.linear == Vec3d{}; }
  [[nodiscard]] Tensor own_inertia() const;
  [[nodiscard]] Tensor world_inertia() const {
    return rotate(state_.pose.orientation, own_inertia());
  }
  [[nodiscard]] double outline_speed(const Screw& velocity) const;
  [[nodiscard]] double envelope(const Rules& rules) const;
  [[nodiscard]] Tensor lasting_inertia() const;
  [[nodiscard]] Screw unbalanced_force(const Screw& before, const Screw& load) const;
  [[nodiscard]] Screw surface_velocity(Readings now) const;
  void plan_free_motion();
  void plan_guided_motion(const Motion& motion, Readings next);

  const Model& model_;
  const Clock& clock_;
  const BodyTable& table_;
  Index number_;
  Vec3d centre_;       ///< in its own axes: the centre of mass, or the origin if it has a `motion`
  double extent_ = 0;  ///< from the centre to its furthest surface, or to the furthest grain
  double carried_mass_;
  bool is_jointed_ = false;

  NamedState state_;
  BodyPlan plan_;
};

}  // namespace scree
