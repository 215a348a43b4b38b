// The motion of one named body. Each rank where it lives computes it alike, from the same sums.
#pragma once

#include "kernels/bodies/rules.hpp"
#include "kernels/bodies/shared_body.hpp"
#include "src/step/clock.hpp"
#include "src/step/increments.hpp"
#include "src/step/model.hpp"
#include "src/step/report.hpp"
#include "src/step/state.hpp"

namespace scree {

/// What the three passes of a step do.
struct StepImpulses {
  Rebound rebound;
  Exerted solved;
  Screw closing;     ///< the position correction that its joints alone would give it
  Screw separating;  ///< what overlaps add to that
};

/// How a body means to cross the coming step.
struct BodyPlan {
  bool is_active = true;
  Screw external;      ///< its weight, force and torque
  Screw applied;       ///< their impulse
  Tensor new_inertia;  ///< in world axes: what bracing adds in this step
  Screw velocity;
  Screw surface;  ///< see SharedBody
  Mobility mobility;
  Vec3d position;  ///< of the origin, along the axes that are prescribed
  double angle = 0;
  double extra_slack = 0;
  double misfit = infinity;
  Screw unbalanced;
};

class NamedBody {
 public:
  /// All of it that changes.
  struct Migrant {
    NamedState state;
    BodyPlan plan;
  };

  /// Of (ω h)², for the swing of a body on its joints. A step is unstable from 4 on.
  static constexpr double most_swing = 1.5;

  NamedBody(const Model& model, const Clock& clock, Index number, Readings at_start);
  NamedBody(const Model& model, const Clock& clock, Index number, const Migrant& migrant);

  /// Works out how it would cross the coming step untouched. `now` and `next` differ only in t:
  /// they are the two ends of the whole step. `by_fluid` is a force on its centre of mass.
  void plan(Readings now, Readings next, bool active, const Vec3d& by_fluid);
  /// Plans to stay where it is.
  void plan_to_rest();
  /// The plan as kernels need it.
  [[nodiscard]] SharedBody shared(const Rules& rules) const;

  /// Joints that pull at a body turn it back like a spring, of `stiffness` N m a radian. Where the
  /// step is too long for that spring, this adds inertia to the plan until it is not.
  void brace(const Tensor& stiffness);
  /// A bound on (rad/s)² of its swing on that spring, if nothing else held it.
  [[nodiscard]] double turning_rate_squared(const Tensor& stiffness) const;
  [[nodiscard]] const Mobility& mobility() const { return plan_.mobility; }
  /// By how much its mechanism is out as the step begins, in m. Infinite if it is braced.
  void note_misfit(double misfit) { plan_.misfit = misfit; }
  [[nodiscard]] double misfit() const { return plan_.misfit; }
  /// Its contacts may have to stop all of this mass, in kg.
  void carry(double mass);
  /// Joints hold it.
  void tie() { is_jointed_ = true; }
  /// A guess at its velocity in the coming step, for a body that joints hold.
  [[nodiscard]] Screw coasting_velocity() const;
  /// Where the step would take it.
  [[nodiscard]] Pose pose_after(const Screw& velocity) const { return moved(velocity, {}).pose; }

  // Impulses are in the kernels' unit of mass, with moments about `SharedBody::centre`.
  /// m: how far it moves its outline in the step.
  [[nodiscard]] double strayed_by(const Screw& impulse) const;
  /// Of a free body, by this change of its velocity.
  [[nodiscard]] bool has_left_envelope(const Rules& rules, const Screw& change) const;
  void widen_envelope(const Rules& rules, const Screw& impulse);
  /// How much of a position correction it can take in one step, among things of this size.
  [[nodiscard]] double share_of_correction(const Screw& impulse, double size) const;
  /// Ends the step.
  void advance(const StepImpulses& impulses);
  /// Moves it, along the axes on which it is free.
  void hold_back(const Vec3d& offset);

  /// In the scene.
  [[nodiscard]] Index number() const { return number_; }
  [[nodiscard]] Migrant migrant() const { return {state_, plan_}; }
  [[nodiscard]] const BodyTable& table() const { return table_; }
  [[nodiscard]] const Pose& pose() const { return state_.pose; }
  [[nodiscard]] Vec3d world_centre() const { return to_world(state_.pose, centre_); }
  [[nodiscard]] double extent() const { return extent_; }
  [[nodiscard]] const NamedState& state() const { return state_; }
  void restore(const NamedState& state) { state_ = state; }
  [[nodiscard]] BodyReport report() const;
  /// s: the longest step that follows its flight closely.
  [[nodiscard]] double step_limit() const;
  /// rad: in the coming step. That of a lone sphere does not count.
  [[nodiscard]] double turn() const;
  /// m: the terms in h³ of its path through a step with this impulse, which its joints do not
  /// foresee.
  [[nodiscard]] double curl(const Screw& impulse) const;
  [[nodiscard]] const Screw& surface_velocity() const { return plan_.surface; }
  /// The part of its plan that its `motion` prescribes.
  [[nodiscard]] Screw prescribed_velocity() const;
  /// Of a jointed body with a `motion`: what its joints and that motion together exerted on it in
  /// the last step, about its origin.
  [[nodiscard]] const Screw& unbalanced() const { return plan_.unbalanced; }
  /// Zero for one that is prescribed in every direction.
  [[nodiscard]] double kinetic_energy() const;
  [[nodiscard]] bool is_sound(const Rules& rules) const;

 private:
  /// But for its load.
  [[nodiscard]] NamedState moved(const Screw& velocity, const Screw& correction) const;
  [[nodiscard]] bool is_flying() const { return !is_jointed_ && state_.load.linear == Vec3d{}; }
  [[nodiscard]] Tensor own_inertia() const;
  [[nodiscard]] Tensor world_inertia() const {
    return rotate(state_.pose.orientation, own_inertia());
  }
  [[nodiscard]] double outline_speed(const Screw& velocity) const;
  [[nodiscard]] double slack(const Rules& rules) const;
  [[nodiscard]] Tensor lasting_inertia() const;
  [[nodiscard]] Screw unbalanced_force(const Screw& before, const Screw& load) const;
  [[nodiscard]] Screw surface_velocity(Readings now) const;
  void plan_free_motion();
  void plan_guided_motion(const Motion& motion, Readings next);

  const Model& model_;
  const Clock& clock_;
  const BodyTable& table_;
  Index number_;
  Vec3d centre_;       ///< in its own axes: of mass if it is wholly free, else its origin
  double extent_ = 0;  ///< from the centre to its furthest surface, or to the furthest grain
  double carried_mass_;
  bool is_jointed_ = false;

  NamedState state_;
  BodyPlan plan_;
};

}  // namespace scree
