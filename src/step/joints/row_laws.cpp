#include "src/step/joints/row_laws.hpp"

namespace scree {
namespace {

using RoleKind = Role::Kind;

RowLaw rigid(double bias) { return {.bias = bias, .low = -infinity, .high = infinity}; }

bool is_idle(const RowLaw& law) { return law.low == law.high; }

/// The quantity whose rate is the row's speed.
double value_of(const RowPlan& plan, const Fit& fit) {
  return plan.role.is_coordinate() ? fit.coordinates[plan.role.index]
                                   : dot(plan.direction, fit.error);
}

class RowPlanner {
 public:
  RowPlanner(const Model& model, const Joint& joint, Span<const SharedBody> bodies,
             std::span<const Stride> coasting)
      : joint_(joint),
        bodies_(bodies),
        coasting_(coasting),
        step_(model.scene.step),
        mass_unit_(model.mass_unit),
        coasted_(joint.fit_after(coasting)) {
    const JointFrames frames = joint.frames();
    directions_ = directions_of(joint.form(), frames);
    points_ = points_of(joint.form(), frames);
  }

  [[nodiscard]] RowPlan plan(Role role) const {
    RowPlan plan{role, role.is_coordinate() ? directions_.coordinates[role.index]
                                            : directions_.held[role.index]};
    double coasting_speed = 0;
    double mobility = 0;
    double rounding = 0;  // a guided body may be unable to move along the row
    for (Index end = 0; end < 2; ++end) {
      const Index number = joint_.table().bodies[end];
      if (number == no_index) continue;
      const SharedBody& body = bodies_[number];
      const Vec3d& force = plan.direction.linear;
      const Vec3d moment = plan.direction.angular + cross(points_[end] - body.centre, force);
      const Screw on = Screw{force, moment} * (end == 0 ? -1 : 1);
      plan.speed += dot(on, body.velocity);
      coasting_speed += dot(on, coasting_[number].velocity);
      if (!body.is_free) continue;
      plan.row.on[end] = on;
      plan.row.bodies[end] = number;
      mobility += dot(on, body.mobility.response(on));
      rounding += rounding_of(body.mobility, on);
    }
    if (bends(role))
      plan.speed +=
          (value_of(plan, coasted_) - value_of(plan, joint_.fit())) / step_ - coasting_speed;
    if (mobility > rounding) plan.law = law_of(role, plan.speed, mobility);
    return plan;
  }

 private:
  [[nodiscard]] double rounding_of(const Mobility& mobility, const Screw& on) const {
    const double force = dot(on.linear, on.linear);
    const double moment = dot(on.angular, on.angular) + force * square(joint_.size());
    return 1e-20 * (force * length(mobility.inverse_mass) +
                    moment * largest_row_sum(mobility.inverse_inertia));
  }

  /// A spring that has no length passes through zero, where the distance has a kink.
  [[nodiscard]] bool bends(Role role) const {
    if (role.kind == RoleKind::spring && joint_.form().is_line()) return joint_.rest(0) > 0;
    return role.kind != RoleKind::sway;
  }

  [[nodiscard]] RowLaw law_of(Role role, double speed, double mobility) const {
    if (role.kind == RoleKind::hold || role.kind == RoleKind::rod) return rigid(speed);
    if (role.kind == RoleKind::sway)
      return damper(implicit_damping(sway_stiffness(), mobility), speed, 0);
    const Drive& drive = joint_.table().drives[role.index];
    const double position = joint_.fit().coordinates[role.index];
    if (role.kind == RoleKind::spring) {
      return damper(drive.damping + implicit_damping(drive.stiffness, mobility), speed,
                    drive.stiffness * (position - joint_.rest(role.index)));
    }
    const double slowest = min(drive.low - position, 0.0) / step_;
    const double fastest = max(drive.high - position, 0.0) / step_;
    const MotorCommand& command = joint_.command(role.index);
    if (role.kind == RoleKind::motor) {
      if (!command.is_irresistible()) return bounded_motor(command, speed);
      const double stride = 0.1 * joint_.size() / joint_.arm(role.index);
      const double wanted = command.speed + clamp(command.behind, -stride, stride) / step_;
      return rigid(speed - clamp(wanted, slowest, fastest));
    }
    if (drive.motor && command.is_irresistible()) return {};  // it keeps within the limits itself
    return role.kind == RoleKind::low_limit ? RowLaw{.bias = speed - slowest, .high = infinity}
                                            : RowLaw{.bias = speed - fastest, .low = -infinity};
  }

  [[nodiscard]] RowLaw bounded_motor(const MotorCommand& command, double speed) const {
    return {.bias = speed - command.speed,
            .low = command.least_effort * step_ / mass_unit_,
            .high = command.most_effort * step_ / mass_unit_,
            .lag = command.behind / step_};
  }

  /// Exerts −(`tension` + `damping` × its speed).
  [[nodiscard]] RowLaw damper(double damping, double speed, double tension) const {
    if (!(damping > 1e-100)) return {};
    RowLaw law = rigid(speed + tension / damping);
    law.compliance = mass_unit_ / (step_ * damping);
    return law;
  }

  /// A soft spring acts with its length at the step's start, which keeps its energy. The stiffer it
  /// is, the more it acts with that at the end, which is always stable, and is a damping.
  [[nodiscard]] double implicit_damping(double stiffness, double mobility) const {
    const double share = min(4 * square(step_) * stiffness * mobility / mass_unit_, 1.0);
    return share * step_ * stiffness;
  }

  /// Of a taut line against a sideways shift.
  [[nodiscard]] double sway_stiffness() const {
    const double distance = joint_.fit().coordinates[0];
    const double stiffness = joint_.table().drives[0].stiffness;
    if (!(distance > 1e-9 * joint_.size())) return stiffness;
    const double tension = -dot(joint_.state().force, directions_.coordinates[0].linear);
    return max(max(tension, stiffness * (distance - joint_.rest(0))), 0.0) / distance;
  }

  const Joint& joint_;
  Span<const SharedBody> bodies_;
  std::span<const Stride> coasting_;
  double step_;
  double mass_unit_;
  Fit coasted_;
  Directions directions_;
  std::array<Vec3d, 2> points_;
};

/// The first solve's law, for changes alone.
RowLaw unbiased(RowLaw law) {
  law.bias = law.lag = 0;
  return law;
}

}  // namespace

void plan_rows(const Model& model, const Joint& joint, Span<const SharedBody> bodies,
               std::span<const Stride> coasting, std::span<RowPlan> plans) {
  const std::vector<Role>& roles = joint.roles();
  if (!joint.is_active()) {
    for (std::size_t i = 0; i < roles.size(); ++i) plans[i] = {roles[i]};
    return;
  }
  const RowPlanner planner(model, joint, bodies, coasting);
  for (std::size_t i = 0; i < roles.size(); ++i) plans[i] = planner.plan(roles[i]);
}

RowLaw law_of_rebound(const Joint& joint, const RowPlan& plan, const RowOutcome& outcome) {
  // A rebound takes no time, so it gets no impulse from a bounded effort.
  const bool gives_way = plan.role.kind == RoleKind::motor
                             ? !joint.command(plan.role.index).is_irresistible()
                             : outcome.state.hold != Hold::held;
  return gives_way ? RowLaw{} : unbiased(plan.law);
}

RowLaw law_of_push(const Joint& joint, const RowPlan& plan, const RowOutcome& outcome,
                   const Fit& end, double step) {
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
    case RoleKind::motor: {
      if (outcome.state.hold != Hold::held) return {};
      const double goal = value_of(plan, joint.fit()) + (plan.speed + outcome.change) * step;
      return rigid(towards(clamp(goal, drive().low, drive().high)));
    }
    case RoleKind::low_limit:
      law.bias = towards(drive().low);
      return law;
    case RoleKind::high_limit:
      law.bias = towards(drive().high);
      return law;
    default:
      return law;
  }
}

}  // namespace scree
