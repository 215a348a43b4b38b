// Links that are welded together, as one [body.NAME].
#include <fmt/format.h>

#include <algorithm>

#include "src/scene/shapes/moments.hpp"
#include "src/scene/urdf/mesh_path.hpp"
#include "src/scene/urdf/tables.hpp"

namespace scree::urdf {
namespace {

/// The collision group of all of a robot's bodies.
constexpr const char* group_of_links = "links";

Pose pose_in_body(Index link, const WeldedLinks& body, const Posture& posture) {
  if (link == body.main) return {};
  const Pose& axes = posture.poses[body.main];
  const Pose& own = posture.poses[link];
  return {to_local(axes, own.position), normalised(inverse(axes.orientation) * own.orientation)};
}

void write_pose(const Pose& pose, Value& table) {
  const Quaternion& q = pose.orientation;
  if (pose.position != Vec3d{})
    table.set("position", written_at(table.place, list_of(pose.position)));
  if (q.v != Vec3d{})
    table.set("orientation", written_at(table.place, list_of({{q.w}, {q.v.x}, {q.v.y}, {q.v.z}})));
}

/// The paths in a shape that the scene gives are relative to the scene, not to the robot.
void anchor_paths(Value& shape, const Settings& settings) {
  for (Value& item : shape.items) anchor_paths(item, settings);
  if (shape.key != "file" || !shape.is<std::string>()) return;
  shape.content =
      std::filesystem::absolute(settings.scene_folder / std::get<std::string>(shape.content))
          .string();
}

/// The shapes of all the body's links. A `shape` that the scene gives replaces the <collision>
/// elements of its own link only.
Value collision_shapes(const WeldedLinks& body, const Robot& robot, const Posture& posture,
                       const Settings& settings) {
  Value shapes{.content = Value::List{}, .place = robot.links[body.main].place};
  const std::optional<Field> given = find_setting(settings.links[body.main], "shape");
  if (given) {
    for (const Field& each : given->one_or_more())
      anchor_paths(shapes.items.emplace_back(each.value()), settings);
  }
  for (const Index link : body.links) {
    if (given && link == body.main) continue;
    for (const Collision& collision : robot.links[link].collisions) {
      Value& shape = shapes.items.emplace_back(collision.shape);
      if (Value* file = shape.find("file")) {
        file->content =
            mesh_path(std::get<std::string>(file->content), file->place, settings).string();
        if (settings.convex_meshes) shape.find("type")->content = "convex";
      }
      write_pose(pose_in_body(link, body, posture) * collision.origin, shape);
    }
  }
  return shapes;
}

/// The mass properties of all the body's links, by the parallel axis theorem. A link without
/// <inertial> has no mass.
Inertial total_inertial(const WeldedLinks& body, const Robot& robot, const Posture& posture) {
  std::vector<Inertial> parts;
  Inertial total;
  for (const Index link : body.links) {
    const std::optional<Inertial>& own = robot.links[link].inertial;
    if (!own) continue;
    const Pose pose = pose_in_body(link, body, posture);
    parts.push_back({own->place, own->mass, to_world(pose, own->centre),
                     rotate(pose.orientation, own->inertia)});
    if (total.mass == 0) total.place = own->place;
    total.mass += own->mass;
  }
  if (total.mass == 0) return total;
  for (const Inertial& part : parts) total.centre += part.centre * (part.mass / total.mass);
  for (const Inertial& part : parts) {
    total.inertia = total.inertia + part.inertia +
                    scaled(unit_inertia_of_point(part.centre - total.centre), part.mass);
  }
  return total;
}

/// The inertia is scaled to a `mass` that the scene gives, which may be a formula.
void write_mass(const Inertial& total, const std::optional<Field>& mass, Value& table) {
  const auto entry = [&](double value) -> Value {
    if (!mass) return {value};
    if (!mass->value().is<std::string>()) return {value / total.mass * mass->number()};
    return {fmt::format("{} * ({})", value / total.mass, mass->text())};
  };
  const auto& [x, y, z] = total.inertia;
  const auto row = [&](const Vec3d& values) {
    return list_of({entry(values.x), entry(values.y), entry(values.z)});
  };
  // Rounding leaves the tensor slightly asymmetric, so only its upper triangle is used.
  const Value inertia = x.y == 0 && x.z == 0 && y.z == 0
                            ? row({x.x, y.y, z.z})
                            : list_of({row(x), row({x.y, y.y, y.z}), row({x.z, y.z, z.z})});
  const auto fill_in = [&](const char* key, const Value& value) {
    if (table.find(key) == nullptr) table.set(key, written_at(total.place, value));
  };
  fill_in("mass", {total.mass});
  fill_in("center_of_mass", list_of(total.centre));
  fill_in("inertia", inertia);
}

bool is_held_still(Value& table) {
  const Value* fixed = table.find("fixed");
  return fixed != nullptr && fixed->is<bool>() && std::get<bool>(fixed->content);
}

/// Refuses a body whose links have no mass, unless the scene gives it a mass, a motion, or a
/// material whose density can fill its shapes.
void require_other_mass(const Link& link, Value& table, const Settings& settings) {
  if (table.find("mass") != nullptr || table.find("motion") != nullptr) return;
  const bool has_shape = table.find("shape") != nullptr;
  if (has_shape && table.find("material") != nullptr) return;
  throw InputError(
      link.place,
      fmt::format("the link {} is a body that can move, but has no mass; give it an <inertial>, or "
                  "give {}.link.{} {}",
                  cite(link.name), settings.path, link.name,
                  has_shape ? "a mass, or a material whose density fills its shapes"
                            : "a mass and an inertia"));
}

void write_collision_rules(const std::optional<Field>& own, const Settings& settings,
                           Value& table) {
  const Value group = written_at(table.place, {group_of_links});
  table.set("collision_group", group);
  if (settings.self_collision) return;
  Value& ignored = table.set("ignore", written_at(table.place, list_of({group})));
  if (const auto more = find_setting(own, "ignore")) {
    for (const Field& name : more->one_or_more())
      ignored.items.push_back(written_at(name.place(), {name.text()}));
  }
}

}  // namespace

Value body_table(const WeldedLinks& body, const Robot& robot, const Posture& posture,
                 const Settings& settings) {
  const Link& link = robot.links[body.main];
  const std::optional<Field>& own = settings.links[body.main];
  Value table{.place = link.place};
  write_pose(posture.poses[body.main], table);
  if (settings.material) table.set("material", settings.material->value());
  // Write `fixed` even if it is false, since a body with a mesh is otherwise fixed by default.
  if (!find_setting(own, "motion")) table.set("fixed", written_at(link.place, {body.is_fixed}));
  overlay(own, table);
  Value shapes = collision_shapes(body, robot, posture, settings);
  const bool has_mesh =
      std::ranges::any_of(shapes.items, [](Value& shape) { return shape.find("file") != nullptr; });
  if (!shapes.items.empty()) table.set("shape", std::move(shapes));
  if (has_mesh) table.set("solid", written_at(link.place, {true}));

  if (!is_held_still(table)) {
    const Inertial total = total_inertial(body, robot, posture);
    if (total.mass > 0) {
      write_mass(total, find_setting(own, "mass"), table);
    } else {
      require_other_mass(link, table, settings);
    }
  }
  if (!body.is_world) write_collision_rules(own, settings, table);
  return table;
}

}  // namespace scree::urdf
