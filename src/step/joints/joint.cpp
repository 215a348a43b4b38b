#include "src/step/joints/joint.hpp"

namespace scree {
namespace {

MotorCommand command_of(const Motor& motor, double position, Readings now, Readings next,
                        const Clock& clock) {
  const double most = motor.max_effort ? max((*motor.max_effort)(now), 0.0) : infinity;
  MotorCommand command{.least_effort = -most, .most_effort = most};
  if (motor.kind == Motor::Kind::effort) {
    const double effort = clamp(motor.target(now), -most, most);
    if (motor.max_speed == infinity) return {.least_effort = effort, .most_effort = effort};
    // An effort motor with a top speed drives until it has that speed, and never brakes.
    return {.speed = std::copysign(motor.max_speed, effort),
            .least_effort = min(effort, 0.0),
            .most_effort = max(effort, 0.0)};
  }
  if (motor.kind == Motor::Kind::speed) {
    command.speed = motor.target(next);
  } else {
    const double goal = motor.target(now);
    const double way = motor.target(next) - goal;
    command.speed = way / clock.whole_step();
    command.behind = (goal + way * clock.progress() - position) * clock.share_of_rest();
  }
  const double allowed = clamp(command.speed, -motor.max_speed, motor.max_speed);
  if (motor.kind == Motor::Kind::position && allowed != command.speed)
    command.behind += (command.speed - allowed) * clock.step();
  command.speed = allowed;
  return command;
}

/// The geometric stiffness of a force F on an arm r is (F·r) 𝟙 − F rᵀ. This bounds it from above,
/// in tension or compression, and is zero about a line along which both F and r lie.
Tensor turning_stiffness(const Vec3d& force, const Vec3d& arm) {
  const double pull = dot(force, arm);
  return isotropic((length(force) * length(arm) + std::fabs(pull)) / 2) +
         dyad(pull < 0 ? force : -force, arm);
}

}  // namespace

std::vector<RowRole> roles_of(const JointTable& table) {
  const JointForm& form = form_of(table.type);
  std::vector<RowRole> roles;
  using Kind = RowRole::Kind;
  for (Index i = 0; i < form.held_translations + form.held_rotations; ++i)
    roles.push_back({Kind::hold, i});
  if (form.is_line()) roles = {{Kind::sway, 0}, {Kind::sway, 1}};
  for (Index i = 0; i < 2; ++i) {
    const Drive& drive = table.drives[i];
    const bool is_signed = !form.is_line() && form.measures[i] != CoordinateKind::cone;
    if (drive.motor) roles.push_back({Kind::motor, i});
    if (drive.stiffness > 0 || drive.damping > 0) roles.push_back({Kind::spring, i});
    if (drive.friction > 0) roles.push_back({Kind::friction, i});
    if (drive.low > (is_signed ? -infinity : 0)) roles.push_back({Kind::low_limit, i});
    if (drive.high < infinity) roles.push_back({Kind::high_limit, i});
  }
  const Drive& first = table.drives[0];
  const bool has_limits = first.low > -infinity || first.high < infinity;
  if (table.type == JointType::distance && !first.motor && !has_limits)
    roles.push_back({Kind::rod, 0});
  return roles;
}

Joint::Joint(const Clock& clock, const JointTable& table, Index number, const Migrant& migrant)
    : table_(table),
      number_(number),
      clock_(clock),
      roles_(roles_of(table)),
      state_(migrant.state),
      plan_(migrant.plan) {}

void Joint::link(std::span<const NamedBody> bodies, std::array<Index, 2> ends) {
  bodies_ = bodies;
  ends_ = ends;
  for (const Index body : ends) {
    if (body != no_index) size_ = min(size_, bodies[body].extent());
  }
  if (state_.has_frames) return;
  JointFrames in_world = frames_at(form(), table_.anchors, table_.axes);
  const double start = table_.drives[0].start;
  if (start != 0) {
    // Move the first frame back to where the second would be at a coordinate of 0.
    const Vec3d back{0, 0, -start};
    in_world[0] = in_world[0] * (form().is_angle(0) ? Pose{{}, turned({}, back)} : Pose{back});
  }
  state_ = {.has_frames = true, .first_distance = length(table_.anchors[1] - table_.anchors[0])};
  state_.frames = plan_.local_frames = {in_own_axes(0, in_world[0]), in_own_axes(1, in_world[1])};
  state_.coordinates = fit_of(form(), in_world, {start, 0}, {}).coordinates;
}

Pose Joint::pose_of(Index end) const {
  return ends_[end] == no_index ? Pose{} : bodies_[ends_[end]].pose();
}

Pose Joint::in_own_axes(Index end, const Pose& frame) const {
  const Pose body = pose_of(end);
  return {to_local(body, frame.position),
          normalised(inverse(body.orientation) * frame.orientation)};
}

JointFrames Joint::frames() const {
  return {pose_of(0) * plan_.local_frames[0], pose_of(1) * plan_.local_frames[1]};
}

double Joint::rest(Index coordinate) const {
  const Drive& drive = table_.drives[coordinate];
  return drive.length.value_or(form().is_line() ? state_.first_distance : drive.start);
}

void Joint::plan(Readings now, Readings next, bool active) {
  plan_.is_active = active;
  plan_.local_frames = state_.frames;
  if (!active) return;
  if (!state_.was_active && !form().is_line())
    plan_.local_frames[0] = in_own_axes(0, latched(form(), frames()));
  plan_.fit = fit_of(form(), frames(), state_.coordinates, {});
  command_motors(now, next);
}

void Joint::command_motors(Readings now, Readings next) {
  if (!plan_.is_active) return;
  for (Index i = 0; i < 2; ++i) {
    if (const std::optional<Motor>& motor = table_.drives[i].motor)
      plan_.commands[i] = command_of(*motor, plan_.fit.coordinates[i], now, next, clock_);
  }
}

void Joint::add_stiffness(const Vec3d& force, std::vector<Tensor>& stiffnesses) const {
  if (!plan_.is_active) return;
  const JointFrames in_world = frames();
  const std::array<Vec3d, 2> points = points_of(form(), in_world);
  const Vec3d axle =
      form().held_rotations == 2 ? rotate(in_world[0].orientation, Vec3d{0, 0, 1}) : Vec3d{};
  for (Index end = 0; end < 2; ++end) {
    const Index body = ends_[end];
    if (body == no_index) continue;
    // Where along its axle a hinge is anchored makes no difference.
    const Vec3d arm = points[end] - bodies_[body].world_centre();
    stiffnesses[body] = stiffnesses[body] + turning_stiffness(force, arm - axle * dot(axle, arm));
  }
}

JointFit Joint::fit_between(const StepMotion& a, const StepMotion& b) const {
  return fit_of(form(), {a.end * plan_.local_frames[0], b.end * plan_.local_frames[1]},
                state_.coordinates, (b.velocity.angular - a.velocity.angular) * clock_.step());
}

JointFit Joint::fit_after(std::span<const StepMotion> motions) const {
  const auto motion_of = [&](Index body) {
    return body == no_index ? StepMotion{} : motions[body];
  };
  return fit_between(motion_of(ends_[0]), motion_of(ends_[1]));
}

double Joint::error_of(const JointFit& fit) const {
  double error = max(length(fit.error.linear), length(fit.error.angular) * size_);
  for (Index i = 0; i < 2; ++i) {
    const Drive& drive = table_.drives[i];
    const double position = fit.coordinates[i];
    error = max(error, max(drive.low - position, position - drive.high) * arm(i));
  }
  const bool is_rod = roles_.back().kind == RowRole::Kind::rod;
  return is_rod ? std::fabs(fit.coordinates[0] - rest(0)) : error;
}

JointReport Joint::advance(const Reaction& reaction) {
  state_.was_active = plan_.is_active;
  state_.force = reaction.lasting_force;
  state_.holds = reaction.holds;
  state_.frames = plan_.local_frames;
  const auto taken_by = [&](Index body) {
    return body == no_index ? StepMotion{}
                            : StepMotion{bodies_[body].pose(), bodies_[body].state().velocity};
  };
  const JointFit end = fit_between(taken_by(ends_[0]), taken_by(ends_[1]));
  state_.coordinates = end.coordinates;
  if (!plan_.is_active) return {};
  return {.force = reaction.load.linear,
          .torque = reaction.load.angular,
          .error = max(error_of(end), reaction.miss),
          .position = end.coordinates[0],
          .speed = (end.coordinates[0] - plan_.fit.coordinates[0]) / clock_.step(),
          .effort = reaction.effort};
}

}  // namespace scree
