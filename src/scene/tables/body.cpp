// [body.NAME]: a wall, a kinematic body or a free body.
#include <fmt/format.h>

#include <algorithm>

#include "src/scene/tables/shape_cache.hpp"
#include "src/scene/tables/tables.hpp"

namespace scree {
namespace {

bool has_mesh(const BodyTable& body) {
  return std::ranges::any_of(
      body.shapes, [](const BodyShape& part) { return part.shape.type == ShapeType::mesh; });
}

std::optional<Formula> read_component(const Table& motion, std::string_view key) {
  const Field field = motion.get(key, {0.0});
  if (field.value().is<std::string>() && lower_case(trimmed(field.text())) == "free") {
    return std::nullopt;
  }
  return field.formula();
}

Motion read_prescribed_motion(const Field& field) {
  const Table table(field, {"x", "y", "z", "axis", "angle"});
  Motion motion;
  motion.offset = {read_component(table, "x"), read_component(table, "y"),
                   read_component(table, "z")};
  motion.axis = table.get("axis", list_of(motion.axis)).direction();
  motion.angle = read_component(table, "angle");
  return motion;
}

std::optional<Motion> read_motion(const Table& table, const BodyTable& body,
                                  std::vector<std::string>& warnings) {
  const bool is_wall = has_wall(body);
  const std::optional<Field> motion = table.find("motion");
  if (const auto mass = table.find("mass");
      mass && has_mesh(body) && !motion && !table.find("fixed")) {
    warnings.push_back(mass->remark("has no effect: a mesh is fixed, unless it has fixed = false"));
  }
  const Field fixed = table.get("fixed", {is_wall && !motion});
  if (fixed.boolean()) {
    if (motion) motion->refuse("cannot go with fixed = true; keep one");
    return Motion{};
  }
  if (motion) return read_prescribed_motion(*motion);
  if (has_bare_wall(body)) {
    fixed.refuse(R"(cannot be false for a wall with no motion; write motion = { z = "free" })");
  }
  return std::nullopt;
}

Vec3d read_velocity(const Table& table, const std::optional<Motion>& motion) {
  const Field field = table.get("velocity", list_of(Vec3d{}));
  const Vec3d velocity = field.vector();
  for (int axis = 0; axis < 3; ++axis) {
    if (motion && motion->offset[axis] && velocity[axis] != 0) {
      field.refuse(
          fmt::format("must be 0 along {0}, where the body is not free; drive it with "
                      "motion = {{ {0} = \"{1} * t\" }}",
                      "xyz"[axis], velocity[axis]));
    }
  }
  return velocity;
}

Vec3d read_angular_velocity(const Table& table, const std::optional<Motion>& motion) {
  const Field field = table.get("angular_velocity", list_of(Vec3d{}));
  const Vec3d spin = field.vector();
  if (!motion || spin == Vec3d{}) return spin;
  if (motion->angle) {
    field.refuse(R"(must be 0, as the body is not free to turn; use motion = { angle = "2 * t" })");
  }
  if (length(cross(spin, motion->axis)) > 1e-6 * length(spin)) {
    field.refuse("must lie along motion.axis, the only axis that the body turns about");
  }
  return motion->axis * dot(spin, motion->axis);
}

std::array<Formula, 3> read_load(const Table& table, std::string_view key, bool has_effect,
                                 std::vector<std::string>& warnings) {
  if (!has_effect && !table.find(key)) return {};
  const Field field = table.get(key, list_of(Vec3d{}));
  const std::vector<Field> items = field.list(3, "[x, y, z]");
  if (!has_effect) warnings.push_back(field.remark("has no effect: the body is not free to move"));
  return {items[0].formula(), items[1].formula(), items[2].formula()};
}

/// A body and a collision group may share a name, which then means both.
bool ignore_in(const Scope& scope, const std::string& name, BodyTable& body) {
  const SceneRegistry& all = *scope.all;
  const std::string full_name = scope.prefix + name;
  const auto grains = all.grains.find(full_name);
  const auto other = all.bodies.find(full_name);
  const auto group = all.collision_groups.find(full_name);
  const auto add = [](std::vector<Index>& ignored, Index number) {
    if (std::ranges::find(ignored, number) == ignored.end()) ignored.push_back(number);
  };
  if (grains) add(body.ignored_groups, *grains);
  if (other) add(body.ignored_groups, all.grains.size() + *other);
  if (group) add(body.ignored_collision_groups, *group);
  return grains || other || group ||
         (scope.outer != nullptr && ignore_in(*scope.outer, name, body));
}

void read_ignored(const Table& table, BodyTable& body) {
  const Scope& scope = table.field().scope();
  for (const Field& name : table.get("ignore", {Value::List{}}).one_or_more()) {
    if (ignore_in(scope, name.text(), body)) continue;
    Words known;
    for (const NameIndex* names :
         {&scope.all->grains, &scope.all->bodies, &scope.all->collision_groups}) {
      const Words more = scope.visible(*names);
      known.insert(known.end(), more.begin(), more.end());
    }
    name.refuse(
        fmt::format("cannot be {}; {}", cite(name.text()), suggest(name.text(), known, "choices")));
  }
}

}  // namespace

bool has_wall(const BodyTable& body) {
  return std::ranges::any_of(body.shapes,
                             [](const BodyShape& part) { return !is_compact(part.shape); });
}

bool has_bare_wall(const BodyTable& body) {
  return std::ranges::any_of(body.shapes, [](const BodyShape& part) {
    return !is_solid(part.shape) && part.shape.type != ShapeType::mesh;
  });
}

bool turns_freely(const BodyTable& body) { return !body.motion || !body.motion->angle; }

bool is_free(const BodyTable& body) {
  return turns_freely(body) ||
         std::ranges::any_of(body.motion->offset, [](const auto& offset) { return !offset; });
}

void declare_collision_group(const Field& body) {
  Value* value = body.value().find("collision_group");
  if (value == nullptr) return;
  const Field group = body.entry(*value);
  require_name(group.text(), group.place());
  body.scope().all->collision_groups.add(body.scope().prefix + group.text());
}

bool read_record(const Table& table) {
  return table.get("record", {true}).flag() && table.field().scope().is_recorded;
}

BodyTable read_body(const Field& field, std::string name, Scene& scene) {
  const Table table(field, {"material",
                            "shape",
                            "position",
                            "orientation",
                            "velocity",
                            "angular_velocity",
                            "mass",
                            "center_of_mass",
                            "inertia",
                            "fixed",
                            "solid",
                            "motion",
                            "force",
                            "torque",
                            "surface_velocity",
                            "surface_spin",
                            "wear",
                            "ignore",
                            "collision_group",
                            "active",
                            "record"});
  BodyTable body{.name = std::move(name), .place = field.place()};
  if (const auto shape = table.find("shape")) {
    body.shapes = field.scope().all->shapes->lists.get_or_read(
        *shape, [&] { return read_shapes(*shape, scene); });
  }
  if (!body.shapes.empty() || table.find("material")) {
    body.material = read_material_of(table);
  }
  body.pose = read_pose(table);
  body.motion = read_motion(table, body, scene.warnings);
  const auto solid = table.find("solid");
  if (!body.motion) {
    if (solid && !solid->flag())
      solid->refuse("must be true, or left out: the closed meshes of a free body are always solid");
    const char* remedy = R"(close it, or give the body "mass", "center_of_mass" and "inertia")";
    make_meshes_free(body.shapes, gives_whole_mass(table) ? "" : remedy, *field.scope().all->shapes,
                     scene);
  } else if (solid && solid->flag()) {
    fill_closed_meshes(body.shapes, *field.scope().all->shapes, scene);
  }
  body.velocity = read_velocity(table, body.motion);
  body.angular_velocity = read_angular_velocity(table, body.motion);
  body.mass = read_mass(table, body, scene);
  body.force = read_load(table, "force", is_free(body), scene.warnings);
  body.torque = read_load(table, "torque", is_free(body), scene.warnings);
  read_surface(table, body);
  if (const auto group = table.find("collision_group")) {
    body.collision_group = group->one_of(field.scope().all->collision_groups, "group", "groups");
  }
  read_ignored(table, body);
  body.active = table.get("active", {true}).condition();
  body.is_recorded = read_record(table);
  place_body(table, body);
  return body;
}

}  // namespace scree
