// A joint of a URDF file as a [joint.NAME], with the motor that the scene gives it.
#include <fmt/format.h>

#include "src/scene/urdf/tables.hpp"

namespace scree::urdf {
namespace {

void write_coordinate(Index number, const Robot& robot, const Posture& posture,
                      const Settings& settings, Value& table) {
  const Joint& joint = robot.joints[number];
  const auto write = [&](const char* key, Value value) {
    table.set(key, written_at(joint.place, std::move(value)));
  };
  write("axis", list_of(rotate(posture.poses[joint.child].orientation, joint.axis)));
  if (joint.damping != 0) write("damping", {joint.damping});
  if (joint.friction != 0) write("friction", {joint.friction});
  if (find_setting(settings.joints[number], "limits")) return;
  if (!joint.limit.range) {
    throw InputError(
        joint.limit.place,
        fmt::format("the joint {} needs <limit> with lower and upper; or give {}.joint.{} "
                    "limits, which may be [-inf, inf]",
                    cite(joint.name), settings.path, joint.name));
  }
  const auto [lower, upper] = *joint.limit.range;
  if (lower == upper && (joint.mimic || find_setting(settings.joints[number], "motor"))) {
    throw InputError(
        joint.limit.place,
        fmt::format("<limit> has {} as both lower and upper, which would not let the motor of {} "
                    "move. Correct it, or give {}.joint.{} limits, which may be [-inf, inf]",
                    lower, cite(joint.name), settings.path, joint.name));
  }
  if (lower > -infinity || upper < infinity)
    table.set("limits", written_at(joint.limit.place, list_of({{lower}, {upper}})));
}

Value motor_of_follower(const Mimic& mimic, const Robot& robot) {
  Value motor;
  motor.set("position", {fmt::format("{} * joint.{}.position + ({})", mimic.multiplier,
                                     robot.joints[mimic.leader].name, mimic.offset)});
  return written_at(mimic.place, std::move(motor));
}

/// Gives a motor the effort and velocity bounds of <limit>, unless it has its own. A bound of 0 or
/// less is refused: some exporters write 0 or -1 where none was chosen.
void bound_motor(const Joint& joint, const Settings& settings, Value& motor) {
  const auto bound = [&](const char* key, const char* attribute, double most) {
    if (motor.find(key) != nullptr || most == infinity) return;
    if (most <= 0) {
      throw InputError(
          joint.limit.place,
          fmt::format("<limit {0}=\"{1}\"> would not let the motor of {2} move. Correct it{3}, or "
                      "add \"limit.{0}\" to {4}.skip",
                      attribute, most, cite(joint.name),
                      joint.mimic ? "" : fmt::format(", give the motor a {}", key), settings.path));
    }
    motor.set(key, written_at(joint.limit.place, {most}));
  };
  bound("max_effort", "effort", joint.limit.effort);
  bound("max_speed", "velocity", joint.limit.velocity);
}

const char* type_in_scene(Joint::Type type) {
  if (type == Joint::Type::fixed) return "fixed";
  return type == Joint::Type::prismatic ? "prismatic" : "revolute";
}

}  // namespace

std::optional<Value> joint_table(Index number, const Robot& robot, const Posture& posture,
                                 const Settings& settings) {
  const Joint& joint = robot.joints[number];
  const std::optional<Field>& own = settings.joints[number];
  const WeldedLinks& parent = posture.bodies[posture.body_of[joint.parent]];
  const WeldedLinks& child = posture.bodies[posture.body_of[joint.child]];
  if (joint.type == Joint::Type::floating) {
    if (own) own->refuse("is a floating joint, which holds nothing and so takes no keys");
    return std::nullopt;
  }
  if (&parent == &child || child.is_fixed) return std::nullopt;

  Value table;
  table.set("type", {type_in_scene(joint.type)});
  table.set("bodies", list_of({{robot.links[parent.main].name}, {robot.links[child.main].name}}));
  table.set("at", list_of(posture.poses[joint.child].position));
  if (parent.is_world) table.set("collide", {true});
  table.locate(joint.place);
  if (joint.has_coordinate()) write_coordinate(number, robot, posture, settings, table);
  if (joint.mimic) table.set("motor", motor_of_follower(*joint.mimic, robot));
  overlay(own, table);
  // The links' poses are numbers, so this must be one too, even if the scene gave a formula.
  if (joint.has_coordinate()) table.erase("start");
  if (joint.has_coordinate() && posture.coordinates[number] != 0)
    table.set("start", written_at(joint.place, {posture.coordinates[number]}));
  if (Value* motor = table.find("motor"); motor != nullptr && motor->is<Value::Table>())
    bound_motor(joint, settings, *motor);
  return table;
}

}  // namespace scree::urdf
