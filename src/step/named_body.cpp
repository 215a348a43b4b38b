#include "src/step/named_body.hpp"

#include <algorithm>

#include "kernels/detect/envelope.hpp"
#include "kernels/integrate/diagnostics.hpp"
#include "kernels/integrate/integrator.hpp"
#include "src/setup/start.hpp"

namespace scree {
namespace {

Vec3d evaluate(const std::array<Formula, 3>& formulas, Readings readings) {
  return {formulas[0](readings), formulas[1](readings), formulas[2](readings)};
}

/// The mean force over a step, from an impulse that acted for the kick. Kick and step differ when
/// the step's length has changed. Only the part of the load that has lasted since the step `before`
/// is adjusted for that difference, so that both a weight and a blow's impulse come out right.
Vec3d mean_force(const Vec3d& impulse, const Vec3d& before, const Clock& clock) {
  const Vec3d now = impulse / clock.kick();
  const Vec3d lasting = highest(lowest(now, highest(before, Vec3d{})), lowest(before, Vec3d{}));
  return (impulse - lasting * (clock.kick() - clock.step())) / clock.step();
}

bool is_plane(const BodyShape& part) { return part.shape.type == ShapeType::plane; }

double extent_of(const Model& model, const BodyTable& body, const Vec3d& centre) {
  double extent = model.min_radius;
  for (const BodyShape& part : body.shapes) {
    const Shape& shape = part.shape;
    double size = is_simple(shape) ? shape.radius + length(shape.size) : shape.bound;
    for (Index i = 0; i < shape.point_count && shape.type == ShapeType::revolved; ++i) {
      const ProfilePoint& point = model.scene.geometry.profiles[shape.first_point + i];
      size = max(size, length(Vec3d{point.r, 0, point.z}));
    }
    if (shape.type == ShapeType::plane) {
      const Box& grains = model.census.bounds;
      size = length(body.pose.position - model.origin) +
             (is_empty(grains) ? 0 : length(grains.high - model.origin));
    }
    extent = max(extent, length(part.pose.position - centre) + size);
  }
  return extent;
}

}  // namespace

NamedBody::NamedBody(const Model& model, const Clock& clock, Index number, const Migrant& migrant)
    : model_(model),
      clock_(clock),
      table_(model.scene.bodies[number]),
      number_(number),
      centre_(table_.motion ? Vec3d{} : table_.mass.centre),
      extent_(extent_of(model, table_, centre_)),
      carried_mass_(table_.motion ? model.moving_mass + model.poured_mass : table_.mass.mass),
      state_(migrant.state),
      plan_(migrant.plan) {}

NamedBody::NamedBody(const Model& model, const Clock& clock, Index number, Readings at_start)
    : NamedBody(model, clock, number, Migrant{}) {
  state_.pose = starting_pose(table_, at_start);
  if (table_.motion && table_.motion->angle) state_.angle = (*table_.motion->angle)(at_start);
  state_.velocity = {
      table_.velocity + cross(table_.angular_velocity, rotate(state_.pose.orientation, centre_)),
      table_.angular_velocity};
}

Tensor NamedBody::own_inertia() const {
  const std::array<Vec3d, 3>& rows = table_.mass.inertia;
  return {rows[0], rows[1], rows[2]};
}

void NamedBody::plan_to_rest() {
  plan_.velocity = {};
  plan_.surface = {};
  plan_.mobility = {};
}

Screw NamedBody::surface_velocity(Readings now) const {
  const SurfaceMotion& surface = table_.surface;
  const Vec3d spin = surface.axis * surface.speed(now);
  const Vec3d of_centre = evaluate(surface.velocity, now) + cross(spin, centre_ - surface.at);
  return {rotate(state_.pose.orientation, of_centre), rotate(state_.pose.orientation, spin)};
}

void NamedBody::plan(Readings now, Readings next, bool active, const Vec3d& by_fluid) {
  plan_.is_active = active;
  plan_to_rest();
  plan_.surface = surface_velocity(now);
  const Vec3d force =
      evaluate(table_.force, now) + model_.scene.gravity * table_.mass.mass + by_fluid;
  plan_.external = {force, evaluate(table_.torque, now)};
  // Where the kick reaches back into a longer step, the force of that step applies.
  const double behind = max(clock_.kick() - clock_.step(), 0.0);
  plan_.applied = (plan_.external * (clock_.kick() - behind) + state_.external * behind) *
                  (1 / model_.mass_unit);
  plan_.new_inertia = {};
  plan_.extra_envelope = state_.extra_envelope;
  if (table_.motion) {
    plan_guided_motion(*table_.motion, next);
  } else if (active) {
    plan_free_motion();
  }
}

void NamedBody::raise_carried_mass(double mass) {
  // Beyond this mass ratio, the fixed-point sums would be too coarse for its own motion.
  carried_mass_ = max(carried_mass_, min(mass, 0x1p20 * table_.mass.mass));
}

/// The added inertia kept from earlier steps. It decays slowly, since a flickering force that added
/// it again and again would act as a drag.
Tensor NamedBody::lasting_inertia() const {
  const bool is_slight =
      largest_row_sum(state_.added_inertia) < 1e-9 * largest_row_sum(own_inertia());
  return scaled(state_.added_inertia, is_slight ? 0 : 0.98);
}

double NamedBody::turning_rate_squared(const Tensor& stiffness) const {
  return table_.motion
             ? 0
             : trace_of_product(plan_.mobility.inverse_inertia, stiffness) / model_.mass_unit;
}

void NamedBody::brace(const Tensor& stiffness) {
  const double fastest = most_swing / square(clock_.step());
  const double present = turning_rate_squared(stiffness);
  if (!(present > fastest)) return;
  plan_.new_inertia = plan_.new_inertia + scaled(stiffness, 1 / fastest - 1 / present);
  plan_free_motion();
}

Screw NamedBody::coasting_velocity() const {
  return table_.motion || !plan_.is_active ? plan_.velocity : state_.velocity;
}

void NamedBody::plan_free_motion() {
  const Tensor inertia =
      rotate(state_.pose.orientation, own_inertia() + lasting_inertia()) + plan_.new_inertia;
  const double inverse_mass = model_.mass_unit / table_.mass.mass;
  plan_.mobility = {{inverse_mass, inverse_mass, inverse_mass},
                    inverse(scaled(inertia, 1 / model_.mass_unit))};
  // Added inertia starts at rest. With the body's spin, it would add energy.
  const Vec3d spin_up = plan_.new_inertia * state_.velocity.angular * (-1 / model_.mass_unit);
  const Screw change = plan_.mobility.response(plan_.applied + Screw{{}, spin_up});
  plan_.velocity = {state_.velocity.linear + change.linear,
                    state_.velocity.angular + change.angular};
}

void NamedBody::plan_guided_motion(const Motion& motion, Readings next) {
  const double step = clock_.step();
  // Substeps move at a constant speed to the target at the end of the whole step.
  const auto towards = [share = clock_.share_of_rest()](double present, double goal) {
    return share == 1 ? goal : present + share * (goal - present);
  };
  for (int axis = 0; axis < 3; ++axis) {
    if (const std::optional<Formula>& offset = motion.offset[axis]) {
      plan_.position[axis] =
          towards(state_.pose.position[axis], table_.pose.position[axis] + (*offset)(next));
      plan_.velocity.linear[axis] = (plan_.position[axis] - state_.pose.position[axis]) / step;
    } else if (plan_.is_active) {
      plan_.mobility.inverse_mass[axis] = model_.mass_unit / table_.mass.mass;
      plan_.velocity.linear[axis] = state_.velocity.linear[axis];
    }
  }
  const Vec3d& axis = motion.axis;
  if (motion.angle) {
    plan_.angle = towards(state_.angle, (*motion.angle)(next));
    plan_.velocity.angular = axis * ((plan_.angle - state_.angle) / step);
  } else if (plan_.is_active) {
    plan_.mobility.inverse_inertia = scaled({axis * axis.x, axis * axis.y, axis * axis.z},
                                            model_.mass_unit / dot(axis, world_inertia() * axis));
    plan_.velocity.angular = state_.velocity.angular;
  }
  const Screw change = plan_.mobility.response(plan_.applied);
  plan_.velocity.linear += change.linear;
  plan_.velocity.angular += change.angular;
}

double NamedBody::envelope(const Rules& rules) const {
  if (!is_free(table_)) return rules.margin / 2;
  const double usual = usual_envelope(rules, rules.min_radius, outline_speed(plan_.velocity));
  return max(usual, least_envelope(rules, extent_)) + plan_.extra_envelope;
}

SharedBody NamedBody::shared(const Rules& rules) const {
  // The fixed-point sums resolve 2⁻⁴⁴ of a typical momentum, and hold 2¹⁸ times it.
  const bool free = is_free(table_);
  const double typical =
      max(model_.speed_scale * max(carried_mass_, 1e-30), model_.elastic_impulse);
  const double quantum = 0x1p-44 * typical / model_.mass_unit;
  return {.centre = world_centre(),
          .velocity = plan_.velocity,
          .acceleration = plan_.mobility.response(plan_.applied) * (1 / rules.kick),
          .surface = plan_.surface,
          .mobility = plan_.mobility,
          .radius = std::ranges::any_of(table_.shapes, is_plane) ? infinity : extent_,
          .envelope = envelope(rules),
          .impulse_quantum = quantum,
          .moment_quantum = quantum * extent_,
          .group = static_cast<Index>(model_.scene.grains.size()) + number_,
          .is_free = free && plan_.is_active,
          .is_flying = is_flying()};
}

double NamedBody::outline_speed(const Screw& velocity) const {
  // A sphere that turns about its own centre stays where it is.
  double arm = 0;
  for (const BodyShape& part : table_.shapes) {
    const bool round = part.shape.type == ShapeType::sphere;
    arm = max(arm, round ? length(part.pose.position - centre_) : extent_);
  }
  return length(velocity.linear) + arm * length(velocity.angular);
}

double NamedBody::displacement_by(const Screw& impulse) const {
  return is_free(table_) ? clock_.step() * outline_speed(plan_.mobility.response(impulse)) : 0;
}

bool NamedBody::has_left_envelope(const Rules& rules, const Screw& change) const {
  return scree::has_left_envelope(rules, envelope(rules), clock_.step() * outline_speed(change));
}

void NamedBody::widen_envelope(const Rules& rules, const Screw& impulse) {
  if (is_free(table_))
    plan_.extra_envelope += envelope_to_add(envelope(rules), displacement_by(impulse));
}

double NamedBody::share_of_correction(const Screw& impulse, double size) const {
  const double turn = clock_.step() * length(plan_.mobility.response(impulse).angular);
  return min(correction_share(displacement_by(impulse), size), correction_share(turn, 1));
}

void NamedBody::advance(const StepImpulses& impulses) {
  const RestitutionImpulse& restitution = impulses.restitution;
  const Screw all = impulses.solved.by_contacts + restitution.exerted.by_contacts;
  const Vec3d moment = all.angular + cross(world_centre() - state_.pose.position, all.linear);
  const Tensor added =
      lasting_inertia() + rotate(inverse(state_.pose.orientation), plan_.new_inertia);
  const Screw load{mean_force(all.linear * model_.mass_unit, state_.load.linear, clock_),
                   mean_force(moment * model_.mass_unit, state_.load.angular, clock_)};
  const Screw change = plan_.mobility.response(impulses.solved.total + restitution.exerted.total);
  const Screw correction = plan_.mobility.response(impulses.joint_correction +
                                                   impulses.overlap_correction + restitution.lag);
  const Screw before = state_.velocity;
  state_ = is_free(table_) ? moved(plan_.velocity + change, correction) : moved(plan_.velocity, {});
  if (table_.motion && is_jointed_) plan_.unbalanced = unbalanced_force(before, load);
  state_.load = load;
  state_.external = plan_.external;
  state_.added_inertia = added;
  // Keep most of the widening: a body that left its envelope is likely to do so again, and a second
  // collision detection is expensive.
  state_.extra_envelope =
      plan_.extra_envelope > model_.solver.margin / 10 ? 0.9 * plan_.extra_envelope : 0;
}

Screw NamedBody::unbalanced_force(const Screw& before, const Screw& load) const {
  const Tensor inertia = world_inertia();
  const Screw& now = state_.velocity;
  const Vec3d arm = rotate(state_.pose.orientation, table_.mass.centre);
  const Screw inertial{(now.linear - before.linear) * (table_.mass.mass / clock_.kick()),
                       inertia * (now.angular - before.angular) / clock_.kick() +
                           cross(now.angular, inertia * now.angular)};
  const Screw about_centre = inertial + plan_.external * -1;
  return about_centre + Screw{{}, cross(arm, about_centre.linear)} + load * -1;
}

NamedState NamedBody::moved(const Screw& velocity, const Screw& correction) const {
  if (!plan_.is_active && !table_.motion) return state_;
  const double step = clock_.step();
  const Screw moving = velocity + correction;
  NamedState next{.velocity = velocity};

  if (!table_.motion) {
    const RigidState end = integrated({world_centre(), state_.pose.orientation, velocity},
                                      own_inertia(), false, step, correction);
    next.pose = {end.centre - rotate(end.orientation, centre_), end.orientation};
    next.velocity = end.velocity;
    return next;
  }
  const Motion& motion = *table_.motion;
  for (int axis = 0; axis < 3; ++axis) {
    next.pose.position[axis] = motion.offset[axis]
                                   ? plan_.position[axis]
                                   : state_.pose.position[axis] + moving.linear[axis] * step;
  }
  next.angle = motion.angle ? plan_.angle : state_.angle + dot(moving.angular, motion.axis) * step;
  next.pose.orientation = turned(table_.pose.orientation, motion.axis * next.angle);
  return next;
}

void NamedBody::shift_position(const Vec3d& offset) {
  for (int axis = 0; axis < 3; ++axis) {
    if (plan_.mobility.inverse_mass[axis] > 0) state_.pose.position[axis] += offset[axis];
  }
}

BodyReport NamedBody::report() const {
  const Vec3d to_origin = -rotate(state_.pose.orientation, centre_);
  return {.id = model_.census.first_body_id + number_,
          .pose = state_.pose,
          .velocity = state_.velocity.linear + cross(state_.velocity.angular, to_origin),
          .angular_velocity = state_.velocity.angular,
          .force = state_.load.linear,
          .torque = state_.load.angular};
}

double NamedBody::step_limit() const {
  constexpr double most_fall = 0.002;  // of its extent
  const double acceleration =
      is_flying() ? outline_speed(plan_.mobility.response(plan_.applied)) / clock_.last_kick() : 0;
  return root(most_fall * extent_ / acceleration);
}

double NamedBody::turn() const {
  const Screw spin{{}, coasting_velocity().angular};
  return is_jointed_ || outline_speed(spin) > 0 ? clock_.step() * length(spin.angular) : 0;
}

double NamedBody::path_error(const Screw& impulse) const {
  const Screw velocity = coasting_velocity();
  const double speed = length(velocity.linear);
  const double bend =
      speed > 0 ? min(length(plan_.mobility.response(impulse).linear) / speed, 0.5) : 0;
  return square(max(turn(), bend)) * clock_.step() * outline_speed(velocity);
}

Screw NamedBody::prescribed_velocity() const {
  if (!table_.motion) return {};
  Screw velocity{{}, table_.motion->angle ? plan_.velocity.angular : Vec3d{}};
  for (int axis = 0; axis < 3; ++axis) {
    if (table_.motion->offset[axis]) velocity.linear[axis] = plan_.velocity.linear[axis];
  }
  return velocity;
}

double NamedBody::kinetic_energy() const {
  if (!is_free(table_) || !plan_.is_active) return 0;
  return (table_.mass.mass * dot(state_.velocity.linear, state_.velocity.linear) +
          dot(state_.velocity.angular, world_inertia() * state_.velocity.angular)) /
         2;
}

bool NamedBody::is_sound(const Rules& rules) const {
  const auto sound_at = [&](const Screw& velocity) {
    return scree::is_sound(rules, state_.pose.position, velocity.linear,
                           velocity.angular * extent_);
  };
  return sound_at(state_.velocity) && sound_at(plan_.velocity) && sound_at(plan_.surface);
}

}  // namespace scree
