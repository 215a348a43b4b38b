// The URDF-specific keys of an `[include.NAME]`.
#pragma once

#include <map>

#include "src/scene/urdf/robot.hpp"

namespace scree::urdf {

/// Its Fields refer to the include's own table.
struct Settings {
  std::string path;  ///< of the include, such as "include.rover"
  std::filesystem::path scene_folder;
  std::filesystem::path robot_folder;
  std::optional<Field> material;
  bool self_collision = false;
  bool convex_meshes = false;
  std::map<std::string, std::filesystem::path> packages;
  // The include's table for each link and each joint, if it has one.
  std::vector<std::optional<Field>> links;
  std::vector<std::optional<Field>> joints;
};

/// The keys of an include that only a robot has.
inline const Words robot_keys{"link", "joint",         "material",      "packages",
                              "skip", "convex_meshes", "self_collision"};

Settings read_settings(const Field& include, const Robot& robot,
                       const std::filesystem::path& scene_folder,
                       const std::filesystem::path& robot_file);

/// An entry of a link's or a joint's table.
std::optional<Field> find_setting(const std::optional<Field>& table, std::string_view key);

/// Copies all the entries of a link's or a joint's table over those of `target`.
void overlay(const std::optional<Field>& table, Value& target);

}  // namespace scree::urdf
