#include "src/scene/urdf/posture.hpp"

#include <fmt/format.h>

#include "src/scene/tables/tables.hpp"

namespace scree::urdf {
namespace {

/// The initial coordinate of a joint without <mimic>: the scene's `start`, or else as near to 0 as
/// its limits allow.
double own_start(Index number, const Robot& robot, const Settings& settings) {
  const std::optional<Field>& table = settings.joints[number];
  if (const auto start = find_setting(table, "start")) return start->within(limits::component);
  if (const auto ends = find_setting(table, "limits")) {
    Drive drive;
    read_limits(*ends, Coordinate::turn_or_slide, drive);
    return min(max(0.0, drive.low), drive.high);
  }
  const auto& range = robot.joints[number].limit.range;
  return range ? min(max(0.0, range->first), range->second) : 0;
}

/// The initial coordinate of any joint. A <mimic> joint is driven by a motor of its own, which puts
/// no load on its leader. That is right only if the leader's motor sets its position or its speed,
/// so other cases are refused.
double start_of(Index number, const Robot& robot, const Settings& settings) {
  const std::optional<Mimic>& mimic = robot.joints[number].mimic;
  if (!mimic) return own_start(number, robot, settings);
  const auto refuse = [&](const std::string& why) {
    throw InputError(mimic->place, fmt::format("<mimic> cannot be honoured {}, or add \"mimic\" to "
                                               "{}.skip",
                                               why, settings.path));
  };
  for (const char* key : {"start", "motor"}) {
    if (const auto own = find_setting(settings.joints[number], key))
      refuse(fmt::format("together with {}; remove that", own->path()));
  }
  double multiplier = 1;
  double offset = 0;
  for (int depth = 0; robot.joints[number].mimic; ++depth) {
    if (depth == limits::nesting) refuse("in a circle of joints that mimic; break it");
    const Mimic& next = *robot.joints[number].mimic;
    offset += multiplier * next.offset;
    multiplier *= next.multiplier;
    number = next.leader;
  }
  const Joint& leader = robot.joints[number];
  if (!leader.has_coordinate())
    refuse(fmt::format("as {} neither turns nor slides; name another", cite(leader.name)));
  const std::optional<Field> motor = find_setting(settings.joints[number], "motor");
  if (!motor || find_setting(motor, "effort")) {
    refuse(fmt::format(
        "while its leader is not driven to a position or a speed; give {}.joint.{} such a motor",
        settings.path, leader.name));
  }
  return multiplier * own_start(number, robot, settings) + offset;
}

Pose pose_in_parent(const Joint& joint, double coordinate) {
  if (!joint.has_coordinate()) return joint.origin;
  const Vec3d move = joint.axis * coordinate;
  return joint.origin *
         (joint.type == Joint::Type::prismatic ? Pose{move} : Pose{{}, turned({}, move)});
}

/// Whether a link has shapes or mass, and so is more than a reference frame.
bool has_substance(const Link& link) {
  return !link.collisions.empty() || (link.inertial && link.inertial->mass > 0);
}

/// Whether the scene lets a link move that the file fixes to the world.
bool is_released(const std::optional<Field>& keys) {
  const std::optional<Field> fixed = find_setting(keys, "fixed");
  return find_setting(keys, "motion") || (fixed && !fixed->flag());
}

/// Finds the body of a link that is not the root, once its parent has one.
Index body_for(Index link, const Robot& robot, const Settings& settings, Posture& posture) {
  const Index number = robot.links[link].joint;
  const Joint& joint = robot.joints[number];
  const WeldedLinks& parent = posture.bodies[posture.body_of[joint.parent]];
  const bool is_welded = joint.type == Joint::Type::fixed && !settings.joints[number];
  const bool needs_own_name = settings.links[link] && parent.main != no_index;
  if (is_welded && !parent.is_world && !needs_own_name) return posture.body_of[joint.parent];
  const bool is_fixed = is_welded && parent.is_fixed &&
                        !(parent.main != no_index && is_released(settings.links[parent.main]));
  posture.bodies.push_back({.is_fixed = is_fixed});
  return static_cast<Index>(posture.bodies.size() - 1);
}

}  // namespace

Posture posture_of(const Robot& robot, const Settings& settings) {
  const bool has_world = robot.links[robot.from_the_root[0]].name == "world";
  Posture posture{.poses = std::vector<Pose>(robot.links.size()),
                  .bodies = {{.is_fixed = has_world, .is_world = has_world}},
                  .body_of = std::vector<Index>(robot.links.size())};
  for (Index number = 0; number < robot.joints.size(); ++number)
    posture.coordinates.push_back(start_of(number, robot, settings));

  for (const Index number : robot.from_the_root) {
    const Link& link = robot.links[number];
    if (link.joint != no_index) {
      const Joint& joint = robot.joints[link.joint];
      const Pose pose =
          posture.poses[joint.parent] * pose_in_parent(joint, posture.coordinates[link.joint]);
      posture.poses[number] = {pose.position, normalised(pose.orientation)};
      posture.body_of[number] = body_for(number, robot, settings, posture);
    }
    WeldedLinks& body = posture.bodies[posture.body_of[number]];
    body.links.push_back(number);
    if (body.main == no_index && (has_substance(link) || settings.links[number]))
      body.main = number;
  }
  for (WeldedLinks& body : posture.bodies) {
    if (body.main == no_index) body.main = body.links[0];
  }
  return posture;
}

}  // namespace scree::urdf
