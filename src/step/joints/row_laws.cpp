#include "src/step/joints/row_laws.hpp"

namespace scree {
namespace {

using RoleKind = RowRole::Kind;

RowLaw rigid(double bias) { return {.bias = bias, .low = -infinity, .high = infinity}; }

bool is_idle(const RowLaw& law) { return law.low == law.high; }

/// The quantity whose rate is the row's speed.
double value_of(const RowPlan& plan, const JointFit& fit) {
  return plan.role.is_coordinate() ? fit.coordinates[plan.role.index]
                                   : dot(plan.direction, fit.error);
}

/// The law of a row that exerts −(`tension` + `damping` × its speed).
RowLaw damper(const Model& model, const Clock& clock, const RowPlan& plan, double damping,
              double tension) {
  if (!(damping > 1e-100)) return {};
  RowLaw law = rigid(plan.speed + tension / damping);
  law.compliance = model.mass_unit / (clock.kick() * damping);
  return law;
}

/// The implicit fraction of a spring's force. A spring whose period is over 30 steps is explicit,
/// which conserves its energy. The stiffer it is, the more it acts with its length at the end of
/// the step. That is always stable, and amounts to a damping of step × stiffness.
double implicit_share(const Model& model, const Clock& clock, const RowPlan& plan,
                      double stiffness) {
  const double phase_squared = square(clock.step()) * stiffness * plan.mobility / model.mass_unit;
  return clamp(4 * (phase_squared - 0.04), 1e-12, 1.0);
}

double implicit_damping(const Model& model, const Clock& clock, const RowPlan& plan,
                        double stiffness) {
  return implicit_share(model, clock, plan, stiffness) * clock.step() * stiffness;
}

class RowPlanner {
 public:
  RowPlanner(const Model& model, const Joint& joint, Span<const SharedBody> bodies,
             std::span<const StepMotion> coasting)
      : model_(model),
        joint_(joint),
        bodies_(bodies),
        coasting_(coasting),
        step_(joint.clock().step()),
        coasted_(joint.fit_after(coasting)) {
    const JointFrames frames = joint.frames();
    directions_ = directions_of(joint.form(), frames);
    points_ = points_of(joint.form(), frames);
  }

  [[nodiscard]] RowPlan plan(RowRole role) const {
    RowPlan plan{role, role.is_coordinate() ? directions_.coordinates[role.index]
                                            : directions_.held[role.index]};
    // The noise in the mobility: a guided body may be unable to move along the row.
    double rounding = 0;
    for (Index end = 0; end < 2; ++end) {
      const Index place = joint_.ends()[end];
      if (place == no_index) continue;
      const SharedBody& body = bodies_[place];
      const Vec3d& force = plan.direction.linear;
      const Vec3d moment = plan.direction.angular + cross(points_[end] - body.centre, force);
      const Screw on = Screw{force, moment} * (end == 0 ? -1 : 1);
      plan.speed += dot(on, body.velocity);
      plan.coasting_speed += dot(on, coasting_[place].velocity);
      if (!body.is_free) continue;
      plan.row.on[end] = on;
      plan.row.bodies[end] = place;
      plan.mobility += dot(on, body.mobility.response(on));
      rounding += rounding_of(body.mobility, on);
    }
    if (bends(role))
      plan.speed +=
          (value_of(plan, coasted_) - value_of(plan, joint_.fit())) / step_ - plan.coasting_speed;
    if (plan.mobility > rounding) plan.law = law_of(plan);
    return plan;
  }

 private:
  [[nodiscard]] double rounding_of(const Mobility& mobility, const Screw& on) const {
    const double force = dot(on.linear, on.linear);
    const double moment = dot(on.angular, on.angular) + force * square(joint_.size());
    return 1e-20 * (force * length(mobility.inverse_mass) +
                    moment * largest_row_sum(mobility.inverse_inertia));
  }

  /// Whether a row's speed is corrected for rotation within the step. A spring of zero length is
  /// not: it passes through zero, where the distance is not smooth.
  [[nodiscard]] bool bends(RowRole role) const {
    if (role.kind == RoleKind::spring && joint_.form().is_line()) return joint_.rest(0) > 0;
    return role.kind != RoleKind::sway;
  }

  [[nodiscard]] RowLaw law_of(const RowPlan& plan) const {
    const RowRole role = plan.role;
    const double speed = plan.speed;
    if (role.kind == RoleKind::hold || role.kind == RoleKind::rod) return rigid(speed);
    if (role.kind == RoleKind::spring) return law_of_spring(model_, joint_, plan);
    if (role.kind == RoleKind::sway)
      return damper(model_, joint_.clock(), plan,
                    implicit_damping(model_, joint_.clock(), plan, sway_stiffness()), 0);
    const Drive& drive = joint_.table().drives[role.index];
    if (role.kind == RoleKind::friction)
      return bounded_motor({.least_effort = -drive.friction, .most_effort = drive.friction}, speed);
    const double position = joint_.fit().coordinates[role.index];
    const double slowest = min(drive.low - position, 0.0) / step_;
    const double fastest = max(drive.high - position, 0.0) / step_;
    const MotorCommand& command = joint_.command(role.index);
    if (role.kind == RoleKind::motor) {
      const double top = drive.motor->max_speed;
      if (!command.has_unlimited_effort()) {
        RowLaw law = bounded_motor(command, speed);
        law.most_lag = top - (law.lag < 0 ? -command.speed : command.speed);
        return law;
      }
      const double stride = 0.1 * joint_.size() / joint_.arm(role.index);
      const double wanted = command.speed + clamp(command.behind, -stride, stride) / step_;
      return rigid(speed - clamp(wanted, max(slowest, -top), min(fastest, top)));
    }
    if (drive.motor && command.has_unlimited_effort())
      return {};  // the motor obeys the limits itself
    return role.kind == RoleKind::low_limit ? RowLaw{.bias = speed - slowest, .high = infinity}
                                            : RowLaw{.bias = speed - fastest, .low = -infinity};
  }

  [[nodiscard]] RowLaw bounded_motor(const MotorCommand& command, double speed) const {
    return {.bias = speed - command.speed,
            .low = command.least_effort * joint_.clock().kick() / model_.mass_unit,
            .high = command.most_effort * joint_.clock().kick() / model_.mass_unit,
            .lag = command.behind / step_};
  }

  /// The geometric stiffness of a taut line against a sideways shift: tension ÷ length.
  [[nodiscard]] double sway_stiffness() const {
    const double distance = joint_.fit().coordinates[0];
    const double stiffness = joint_.table().drives[0].stiffness;
    if (!(distance > 1e-9 * joint_.size())) return stiffness;
    const double tension = -dot(joint_.state().force, directions_.coordinates[0].linear);
    return max(max(tension, stiffness * (distance - joint_.rest(0))), 0.0) / distance;
  }

  const Model& model_;
  const Joint& joint_;
  Span<const SharedBody> bodies_;
  std::span<const StepMotion> coasting_;
  double step_;
  JointFit coasted_;
  JointDirections directions_;
  std::array<Vec3d, 2> points_;
};

/// The velocity pass's law without its bias, for a pass that solves only for changes.
RowLaw unbiased(RowLaw law) {
  law.bias = law.lag = 0;
  law.guess = Hold::unknown;
  return law;
}

}  // namespace

void plan_rows(const Model& model, const Joint& joint, Span<const SharedBody> bodies,
               std::span<const StepMotion> coasting, std::span<RowPlan> plans) {
  const std::vector<RowRole>& roles = joint.roles();
  if (!joint.is_active()) {
    for (std::size_t i = 0; i < roles.size(); ++i) plans[i] = {roles[i]};
    return;
  }
  const RowPlanner planner(model, joint, bodies, coasting);
  for (Index i = 0; i < roles.size(); ++i) {
    plans[i] = planner.plan(roles[i]);
    plans[i].law.guess = hold_in(joint.state().holds, i);
  }
}

bool seems_stiff(const Model& model, const Joint& joint, const RowPlan& plan) {
  return plan.role.kind == RoleKind::spring && !is_idle(plan.law) &&
         implicit_share(model, joint.clock(), plan,
                        joint.table().drives[plan.role.index].stiffness) > 1e-3;
}

RowLaw law_of_spring(const Model& model, const Joint& joint, const RowPlan& plan) {
  const Index index = plan.role.index;
  const Drive& drive = joint.table().drives[index];
  return damper(model, joint.clock(), plan,
                drive.damping + implicit_damping(model, joint.clock(), plan, drive.stiffness),
                drive.stiffness * (joint.fit().coordinates[index] - joint.rest(index)));
}

RowLaw law_of_alignment(const RowPlan& plan) {
  const bool holds = plan.role.kind == RoleKind::hold || plan.role.kind == RoleKind::rod;
  return holds && !is_idle(plan.law) ? rigid(plan.coasting_speed) : RowLaw{};
}

RowLaw law_of_impact(const RowPlan& plan) {
  // A limit that has not been reached takes no part, nor does a motor with a fixed effort.
  const RoleKind kind = plan.role.kind;
  const bool is_limit = kind == RoleKind::low_limit || kind == RoleKind::high_limit;
  if (is_idle(plan.law) || (is_limit && plan.law.guess != Hold::held)) return {};
  return unbiased(plan.law_after_impacts());
}

RowLaw law_of_correction(const Joint& joint, const RowPlan& plan, const RowOutcome& outcome,
                         const JointFit& end, double step) {
  if (is_idle(plan.law)) return {};
  RowLaw law = unbiased(plan.law);
  const double value = value_of(plan, end);
  const auto towards = [&](double goal) { return (value - goal) / step; };
  const auto drive = [&]() -> const Drive& { return joint.table().drives[plan.role.index]; };
  switch (plan.role.kind) {
    case RoleKind::hold:
      return rigid(towards(0));
    case RoleKind::rod:
      return rigid(towards(joint.rest(0)));
    case RoleKind::friction:
    case RoleKind::motor: {
      if (outcome.state.hold != Hold::held) return {};
      const double goal = value_of(plan, joint.fit()) + (plan.speed + outcome.change) * step;
      return rigid(towards(clamp(goal, drive().low, drive().high)));
    }
    case RoleKind::low_limit:
    case RoleKind::high_limit:
      law.bias = towards(plan.role.kind == RoleKind::low_limit ? drive().low : drive().high);
      return outcome.state.hold == Hold::held ? rigid(law.bias) : law;
    default:
      return law;
  }
}

}  // namespace scree
