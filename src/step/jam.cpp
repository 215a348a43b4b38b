#include "src/step/jam.hpp"

#include <fmt/format.h>

namespace scree {
namespace {

/// To measure the load takes a pass over all contacts.
constexpr std::uint64_t solves_between_checks = 4;
/// In units of gravity: about the weight of ten thousand grains on one contact.
constexpr double usual_load = 4e4;

}  // namespace

JamDetector::JamDetector(const Model& model, const Clock& clock, const NamedBodies& named,
                         const Joints& joints, const JamState& state)
    : model_(model), clock_(clock), named_(named), joints_(joints), state_(state) {}

void JamDetector::try_loads(Solver& solver, const Rules& rules, const SolveContext& solve_context) {
  const double usual =
      max(usual_load * max(length(rules.gravity), 9.81), solve_context.cell.usual_load);
  if (state_.load <= max(usual, 4 * state_.cleared_load))
    return clear_suspicion(state_.cleared_load);
  const double allowed = model_.solver.max_overlap * rules.min_radius;
  const double overlap = solve_context.control.overlap;
  const bool has_sunk_in = is_suspected() && overlap > state_.first_overlap + 4 * allowed;
  if ((clock_.time() < state_.until && !has_sunk_in) || is_found_) return;
  const double squeeze = solver.run_jam_trial(rules, solve_context);
  if (squeeze > 0 && !is_suspected()) {
    state_.first_load = state_.load;
    state_.first_overlap = overlap;
    state_.until = clock_.time() + 10 * allowed / squeeze;
  } else if (squeeze > 0 && (has_sunk_in || state_.load > min(4 * state_.first_load, 30 * usual))) {
    squeeze_ = squeeze;
    is_found_ = true;
  } else {
    clear_suspicion(state_.load);
  }
}

bool JamDetector::confirm(double largest_force) {
  is_found_ = driver_.power >= 0.01 * largest_force * squeeze_;
  if (!is_found_) state_ = {.cleared_load = state_.load, .load = state_.load};
  return is_found_;
}

void JamDetector::clear_suspicion(double cleared_load) {
  if (is_suspected() && wedging_.empty() && is_driven()) wedging_ = name_of_driver();
  state_ = {.cleared_load = cleared_load, .load = state_.load};
}

std::string JamDetector::name_of_driver() const {
  const Scene& scene = model_.scene;
  if (scene.cell) return "the cell";
  return driver_.joint != no_index ? "the motor of joint." + scene.joints[driver_.joint].name
                                   : "body." + scene.bodies[driver_.body].name;
}

bool JamDetector::may_want_load(std::uint64_t number) const {
  return has_been_driven_ && number % solves_between_checks == 0;
}

void JamDetector::note_solve(Solver& solver, const Rules& rules, const Solution& solution,
                             std::uint64_t number) {
  const Driver driver = model_.scene.cell ? Driver{power_of_cell(rules, solution.cell)}
                                          : find_driver(solver, solution);
  if (driver.power > 0 || !is_found_) driver_ = driver;
  // A force that is too large even to be summed needs no trial.
  is_found_ = is_found_ || driver.power == infinity;
  has_been_driven_ = has_been_driven_ || is_driven();
  if (!is_driven()) {
    state_.load = 0;
  } else if (number % solves_between_checks == 0 || solution.sweeps > 1000) {
    state_.load = (solution.load ? *solution.load : solver.largest_load()) / clock_.kick();
    state_.cleared_load *= 0.99;  // a jam may yet come of no greater load
  }
}

/// Only its prescribed rates can force anything.
double JamDetector::power_of_cell(const Rules& rules, const CellLoad& load) const {
  Triangular3d rate = rules.cell.rate;
  for (int axis = 0; axis < 3; ++axis) {
    if (model_.scene.cell->stress[axis]) rate.diagonal[axis] = 0;
  }
  const double work = dot(rate.diagonal, load.virial.diagonal) + dot(rate.above, load.virial.above);
  return -work * model_.mass_unit / clock_.kick();
}

JamDetector::Driver JamDetector::find_driver(const Solver& solver, const Solution& solution) const {
  Driver most;
  for (Index body = 0; body < named_.all().size(); ++body) {
    const Screw& impulse = solution.increments.on_named[body].by_contacts;
    const Screw velocity = named_.all()[body].prescribed_velocity();
    const bool moves = !(velocity.linear == Vec3d{} && velocity.angular == Vec3d{});
    const bool fits = is_finite(impulse.linear) && is_finite(impulse.angular);
    const double power =
        moves && !fits ? infinity : -dot(impulse, velocity) * model_.mass_unit / clock_.kick();
    most = combine(most, {power, named_.all()[body].number()});
  }
  for (Index place = 0; place < joints_.all().size(); ++place) {
    const Joint& joint = joints_.all()[place];
    const Reaction& reaction = solver.reactions()[place];
    if (!joint.is_active()) continue;
    const MotorCommand& command = joint.command(0);
    if (joint.table().drives[0].motor && command.has_unlimited_effort()) {
      const double speed = command.speed + command.behind / clock_.step();
      const double power = reaction.effort * speed;
      most = combine(most, {power, no_index, joint.number()});
    }
    // A prescribed body may also push through a joint.
    for (Index end = 0; end < 2; ++end) {
      const Index body = joint.ends()[end];
      if (body == no_index) continue;
      const NamedBody& base = named_.all()[body];
      const Vec3d arm = joint.frames()[1].position - base.world_centre();
      const Screw load{reaction.load.linear,
                       reaction.load.angular + cross(arm, reaction.load.linear)};
      const double power = (end == 0 ? 1 : -1) * dot(load, base.prescribed_velocity());
      most = combine(most, {power, base.number()});
    }
  }
  return named_.mechanisms().reduce(most);
}

std::string JamDetector::message(const TouchingPair& worst) const {
  const Scene& scene = model_.scene;
  const bool is_motor = driver_.joint != no_index;
  const auto name_of = [&](BodyId id, Index group) {
    return group < scene.grains.size()
               ? fmt::format("grain {} of grains.{}", id, scene.group_name(group))
               : "body." + scene.group_name(group);
  };
  const std::string limit =
      scene.cell ? "Give it a stress along at least one axis"
      : is_motor
          ? "Give the motor a max_effort"
          : "Drive it with a limit on its force: by `force`, or by a joint whose motor has a "
            "max_effort";
  return fmt::format(
      "{}: at t = {:g} s {} has jammed: it presses {} against {} at [{:.4g}, {:.4g}, {:.4g}], and "
      "leaves them no room. {}. {}{}",
      scene.cell ? scene.cell->place
      : is_motor ? scene.joints[driver_.joint].place
                 : scene.bodies[driver_.body].place,
      clock_.time(), name_of_driver(), name_of(worst.a, worst.group_a),
      name_of(worst.b, worst.group_b), worst.point.x, worst.point.y, worst.point.z,
      is_found_ ? "Between rigid bodies the force has no bound"
                : "They overlap by most of a radius, far beyond Hertz's law",
      limit, is_found_ ? "; or give the materials a youngs_modulus" : "");
}

}  // namespace scree
