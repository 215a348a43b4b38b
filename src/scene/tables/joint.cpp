// [joint.NAME]: what holds two bodies together. A new type needs a row in `joint_kinds`.
#include <fmt/format.h>

#include <algorithm>

#include "src/scene/tables/tables.hpp"

namespace scree {
namespace {

/// Whether a type of joint takes a key.
enum class KeyRequirement : std::uint8_t { none, optional, required };

struct JointKind {
  std::string_view name;
  KeyRequirement anchor;
  KeyRequirement axis;
  int drives;  ///< how many of its coordinates can have limits, a spring and a motor
};

/// In the order of JointType.
constexpr std::array<JointKind, 8> joint_kinds{
    {{"fixed", KeyRequirement::optional, KeyRequirement::none, 0},
     {"spherical", KeyRequirement::required, KeyRequirement::optional, 0},
     {"revolute", KeyRequirement::required, KeyRequirement::required, 1},
     {"prismatic", KeyRequirement::optional, KeyRequirement::required, 1},
     {"cylindrical", KeyRequirement::required, KeyRequirement::required, 2},
     {"universal", KeyRequirement::required, KeyRequirement::required, 2},
     {"distance", KeyRequirement::required, KeyRequirement::none, 1},
     {"spring", KeyRequirement::required, KeyRequirement::none, 1}}};

constexpr double sine_of_a_degree = 0.017452406437283512;

JointType read_joint_type(const Field& field) {
  Words names;
  for (const JointKind& kind : joint_kinds) names.push_back(kind.name);
  return static_cast<JointType>(Table::type_of(field, R"(type = "revolute")").choice(names));
}

void refuse_unused_keys(const Table& table, JointType type, const JointKind& kind) {
  const auto refuse = [&](const Words& keys, std::string_view why) {
    for (const std::string_view key : keys) {
      if (const auto field = table.find(key)) {
        field->refuse(fmt::format("does not apply to a {} joint, {}", kind.name, why));
      }
    }
  };
  if (kind.axis == KeyRequirement::none) refuse({"axis", "axis2"}, "which has no axis");
  if (kind.drives < 2) refuse({"second"}, "which has no second coordinate");
  if (kind.drives == 0) {
    refuse({"motor", "stiffness", "damping", "friction", "length"},
           "which has no one axis to act along");
  }
  if (type != JointType::revolute && type != JointType::prismatic)
    refuse({"start"}, "but only to a revolute or a prismatic one");
  if (type == JointType::fixed) refuse({"limits"}, "which cannot move");
  if (type == JointType::distance) {
    refuse({"stiffness", "damping"}, R"(which is rigid; use type = "spring")");
    if (table.find("limits") || table.find("motor")) {
      refuse({"length"}, "if limits or a motor decide its length");
    }
  }
}

void read_joined_bodies(const Table& table, JointTable& joint, Scene& scene) {
  const Field field = table.require("bodies", R"(the two that it joins, as in ["ground", "arm"])");
  const std::vector<Field> names = field.list(2, R"(two names, such as ["ground", "arm"])");
  joint.bodies = {read_body_or_ground(names[0]), read_body_or_ground(names[1])};
  if (joint.bodies[0] == joint.bodies[1]) {
    field.refuse(fmt::format("joins {} to itself; name two bodies", cite(names[0].text())));
  }
  const auto can_move = [&](Index body) { return body != no_index && is_free(scene.bodies[body]); };
  if (std::ranges::none_of(joint.bodies, can_move)) {
    scene.warnings.push_back(table.field().remark("has no effect: neither body is free to move"));
  }
}

void read_anchors(const Table& table, const JointKind& kind, JointTable& joint,
                  const Scene& scene) {
  const Placement& placement = table.field().scope().placement;
  if (kind.anchor == KeyRequirement::required || table.find("at")) {
    joint.anchors[0] = placement.point(table.require("at", "its place, [x, y, z]").vector());
  } else {
    joint.anchors[0] =
        scene.bodies[joint.bodies[joint.bodies[1] == no_index ? 0 : 1]].pose.position;
  }
  const std::optional<Field> second = table.find("at2");
  joint.anchors[1] = second ? placement.point(second->vector()) : joint.anchors[0];
}

Vec3d read_crossing_axis(const Table& table, const Vec3d& first) {
  const Field field = table.require("axis2", "the second body's axis, at right angles to \"axis\"");
  const Vec3d second = field.direction();
  const double cosine = dot(first, second);
  if (std::fabs(cosine) > sine_of_a_degree) {
    field.refuse(fmt::format("must be at right angles to \"axis\", not at {:.3g}°",
                             std::acos(std::clamp(cosine, -1.0, 1.0)) * 180 / pi));
  }
  const Vec3d square = second - first * cosine;
  return square / length(square);
}

void read_axes(const Table& table, const JointKind& kind, JointTable& joint) {
  Vec3d first{0, 0, 1};
  if (kind.axis == KeyRequirement::required || table.find("axis") || table.find("axis2") ||
      (kind.axis == KeyRequirement::optional && table.find("limits"))) {
    first = table.require("axis", "a direction, such as [0, 1, 0]").direction();
  }
  Vec3d second = first;
  if (joint.type == JointType::universal) {
    second = read_crossing_axis(table, first);
  } else if (const auto given = table.find("axis2")) {
    second = given->direction();
  }
  const Placement& placement = table.field().scope().placement;
  joint.axes = {placement.vector(first), placement.vector(second)};
}

/// Reads a drive, and warns if `start`, the coordinate's initial value, is outside its limits.
Drive read_drive_from(double start, const Table& table, Coordinate coordinate, Scene& scene) {
  Drive drive = read_drive(table, coordinate);
  const double rounding = 1e-7 * (1 + std::fabs(start));
  if (start < drive.low - rounding || start > drive.high + rounding) {
    scene.warnings.push_back(table.find("limits")->remark(fmt::format(
        "do not hold {:.6g}, where the joint starts; it is pushed within them", start)));
  }
  return drive;
}

Drive read_drive_of_distance(const Table& table, const JointTable& joint, Scene& scene) {
  const double start = length(joint.anchors[1] - joint.anchors[0]);
  Drive drive = read_drive_from(start, table, Coordinate::distance, scene);
  const bool is_spring = joint.type == JointType::spring;
  if (is_spring && drive.stiffness == 0 && drive.damping == 0) {
    table.field().refuse(R"(needs a "stiffness" or a "damping" that is more than 0)");
  }
  if (!is_spring && drive.length == 0.0) {
    table.find("length")->refuse(
        R"(must be positive; type = "spherical" holds two points together)");
  }
  const bool pushes = drive.motor || drive.low > 0 || drive.length.value_or(0) > 0 ||
                      (!is_spring && !table.find("limits"));
  if (pushes && start < limits::extent.low) {
    table.field().refuse(R"(has no direction, as its anchors coincide; set "at2" apart from "at")");
  }
  return drive;
}

void read_drives(const Table& table, JointTable& joint, Scene& scene) {
  if (joint.type == JointType::distance || joint.type == JointType::spring) {
    joint.drives[0] = read_drive_of_distance(table, joint, scene);
  } else if (joint.type == JointType::spherical) {
    const double start = std::acos(std::clamp(dot(joint.axes[0], joint.axes[1]), -1.0, 1.0));
    joint.drives[0] = read_drive_from(start, table, Coordinate::cone, scene);
  } else {
    const std::optional<Field> given = table.find("start");
    const double start = given ? given->within(limits::component) : 0;
    joint.drives[0] = read_drive_from(start, table, Coordinate::turn_or_slide, scene);
    joint.drives[0].start = start;
  }
  if (const auto field = table.find("second")) {
    const Table second(*field, {"limits", "motor", "stiffness", "damping", "friction", "length"});
    joint.drives[1] = read_drive_from(0, second, Coordinate::turn_or_slide, scene);
  }
}

}  // namespace

Index read_body_or_ground(const Field& name) {
  const NameIndex& bodies = name.scope().all->bodies;
  if (name.text() == "ground") return name.scope().find(bodies, "ground").value_or(no_index);
  if (!name.scope().find(bodies, name.text()) &&
      (name.text() == "world" || nearest_word(name.text(), {"ground"}))) {
    name.refuse(
        fmt::format("names the unknown body {}; did you mean \"ground\"?", cite(name.text())));
  }
  return name.one_of(bodies, "body", "bodies");
}

JointTable read_joint(const Field& field, std::string name, Scene& scene) {
  JointTable joint{.name = std::move(name), .place = field.place(), .type = read_joint_type(field)};
  const Table table(
      field, {"type", "bodies", "at", "axis", "at2", "axis2", "limits", "motor", "stiffness",
              "damping", "friction", "length", "start", "second", "collide", "active", "record"});
  const JointKind& kind = joint_kinds[static_cast<std::size_t>(joint.type)];
  refuse_unused_keys(table, joint.type, kind);
  read_joined_bodies(table, joint, scene);
  read_anchors(table, kind, joint, scene);
  read_axes(table, kind, joint);
  read_drives(table, joint, scene);
  joint.collides = table.get("collide", {false}).flag();
  joint.active = table.get("active", {true}).condition();
  joint.is_recorded = read_record(table);
  return joint;
}

}  // namespace scree
