#include "src/scene/urdf/settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/scene/document/table.hpp"

namespace scree::urdf {
namespace {

/// `parts` are the robot's links or its joints.
template <class Part>
std::vector<std::optional<Field>> tables_for(const std::vector<Part>& parts, const Table& include,
                                             const std::string& kind, const Words& keys) {
  std::vector<std::optional<Field>> tables(parts.size());
  const std::optional<Field> field = include.find(kind);
  if (!field) return tables;
  Words names;
  for (const Part& part : parts) names.emplace_back(part.name);
  for (const Field& entry : Table::entries_of(*field, limits::bodies)) {
    const auto found = std::ranges::find(names, entry.key());
    if (found == names.end()) {
      entry.refuse(
          fmt::format("is no {} of the robot; {}", kind, suggest(entry.key(), names, kind + 's')));
    }
    tables[found - names.begin()] = Table(entry, keys).field();
  }
  return tables;
}

}  // namespace

Settings read_settings(const Field& include, const Robot& robot,
                       const std::filesystem::path& scene_folder,
                       const std::filesystem::path& robot_file) {
  Words keys{"file", "position", "orientation", "grid", "omit", "record"};
  keys.insert(keys.end(), robot_keys.begin(), robot_keys.end());
  const Table table(include, keys);
  const auto is_set = [&](std::string_view key) {
    const std::optional<Field> field = table.find(key);
    return field && field->boolean();
  };
  Settings settings{.path = include.path(),
                    .scene_folder = scene_folder,
                    .robot_folder = robot_file.parent_path(),
                    .material = table.find("material"),
                    .self_collision = is_set("self_collision"),
                    .convex_meshes = is_set("convex_meshes"),
                    .links = tables_for(robot.links, table, "link",
                                        {"material", "shape", "velocity", "angular_velocity",
                                         "mass", "center_of_mass", "inertia", "fixed", "motion",
                                         "force", "torque", "ignore", "active", "record"}),
                    .joints = tables_for(robot.joints, table, "joint",
                                         {"start", "limits", "motor", "stiffness", "damping",
                                          "friction", "length", "collide", "active", "record"})};
  if (const auto packages = table.find("packages")) {
    for (const Field& package : Table::entries_of(*packages, limits::assemblies))
      settings.packages[package.key()] = scene_folder / package.text();
  }
  return settings;
}

std::optional<Field> find_setting(const std::optional<Field>& table, std::string_view key) {
  Value* found = table ? table->value().find(key) : nullptr;
  if (found == nullptr) return std::nullopt;
  return table->entry(*found);
}

void overlay(const std::optional<Field>& table, Value& target) {
  if (!table) return;
  for (const Value& item : table->value().items) target.set(item.key, item);
}

}  // namespace scree::urdf
