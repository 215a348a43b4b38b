#include "src/scene/urdf/assembly.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/scene/urdf/tables.hpp"

namespace scree::urdf {
namespace {

/// The material of links to which the scene gives none.
constexpr const char* default_material = "default";

/// A contact takes the smaller friction of its two materials, so a friction of 1 mostly leaves the
/// choice to what the robot touches. The density is never used for a mass.
Value default_materials(const std::string& place) {
  Value materials;
  Value& material = materials.set(default_material, {});
  material.set("density", {1000.0});
  material.set("friction", {1.0});
  return written_at(place, std::move(materials));
}

}  // namespace

bool is_robot_file(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  return extension == ".urdf" || extension == ".xml" || extension == ".xacro";
}

Value assembly_of(std::string_view text, const std::filesystem::path& file, const Field& include,
                  const std::filesystem::path& folder) {
  const Robot robot = read_robot(text, file.string(), include);
  const Settings settings = read_settings(include, robot, folder, file);
  const Posture posture = posture_of(robot, settings);

  Value assembly{.place = file.string()};
  Value& bodies = assembly.set("body", {.place = assembly.place});
  for (const WeldedLinks& body : posture.bodies) {
    Value& table =
        bodies.set(robot.links[body.main].name, body_table(body, robot, posture, settings));
    if (table.find("shape") == nullptr || table.find("material") != nullptr) continue;
    table.set("material", written_at(table.place, {default_material}));
    assembly.set("material", default_materials(assembly.place));
  }
  Value& joints = assembly.set("joint", {.place = assembly.place});
  for (Index number = 0; number < robot.joints.size(); ++number) {
    if (auto table = joint_table(number, robot, posture, settings))
      joints.set(robot.joints[number].name, std::move(*table));
  }
  if (joints.items.empty()) assembly.erase("joint");
  for (const std::string_view key : robot_keys) include.value().erase(key);
  return assembly;
}

void refuse_robot_keys(const Field& include, const std::string& assembly) {
  for (Value& item : include.value().items) {
    if (std::ranges::count(robot_keys, item.key) == 0) continue;
    include.entry(item).refuse(
        fmt::format("is only for a \"file\" that is a URDF; here, change the bodies and joints of "
                    "assembly.{}",
                    assembly));
  }
}

}  // namespace scree::urdf
