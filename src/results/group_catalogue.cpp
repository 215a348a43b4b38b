#include "src/results/group_catalogue.hpp"

#include <algorithm>
#include <map>

namespace scree {
namespace {

/// A key that is equal for equal lists of shapes. Hulls and meshes are identified by their offset
/// in the scene's geometry.
std::vector<double> numbers_of(const std::vector<BodyShape>& parts) {
  std::vector<double> numbers;
  for (const auto& [shape, pose] : parts) {
    numbers.insert(numbers.end(), {static_cast<double>(shape.type), shape.radius,
                                   static_cast<double>(shape.first_point), pose.orientation.w});
    for (const Vec3d& v : {shape.normal, shape.size, pose.position, pose.orientation.v})
      numbers.insert(numbers.end(), {v.x, v.y, v.z});
  }
  return numbers;
}

GroupInfo::Kind kind_of(const BodyTable& body) {
  if (is_free(body)) return GroupInfo::Kind::free;
  const auto is_held = [](const std::optional<Formula>& offset) {
    return offset->constant().has_value();
  };
  return std::ranges::all_of(body.motion->offset, is_held) && is_held(body.motion->angle)
             ? GroupInfo::Kind::fixed
             : GroupInfo::Kind::kinematic;
}

}  // namespace

Form form_of(const std::vector<BodyShape>& parts, const HostGeometry& geometry) {
  Form form;
  for (const auto& [shape, pose] : parts) {
    FormPart& part = form.emplace_back(FormPart{shape, pose});
    if (shape.type == ShapeType::revolved) {
      const auto first = geometry.profiles.begin() + shape.first_point;
      part.profile.assign(first, first + shape.point_count);
    } else if (shape.type == ShapeType::convex || shape.type == ShapeType::mesh) {
      part.surface = surface_of(shape, geometry, 0);
    }
  }
  return form;
}

GroupCatalogue catalogue_of(const Scene& scene) {
  GroupCatalogue catalogue{scene.gravity, scene.periodicity.cell()};
  std::map<std::vector<double>, Index> known;
  const auto number_of = [&](const std::vector<BodyShape>& parts) {
    const auto entered = known.emplace(numbers_of(parts), static_cast<Index>(known.size()));
    if (entered.second) catalogue.forms.push_back(form_of(parts, scene.geometry));
    return entered.first->second;
  };
  const auto name_of = [&](Index material) {
    return material < scene.materials.size() ? scene.materials[material].name : "";
  };
  for (const GrainsTable& table : scene.grains) {
    GroupInfo& info = catalogue.groups.emplace_back(
        GroupInfo{table.name, GroupInfo::Kind::grains, name_of(table.material)});
    if (!table.shape) continue;
    info.form = number_of(table.shape->parts);
    info.radius = table.shape->radius;
  }
  for (const BodyTable& body : scene.bodies) {
    catalogue.groups.push_back({body.name, kind_of(body),
                                body.shapes.empty() ? "" : name_of(body.material),
                                number_of(body.shapes)});
  }
  return catalogue;
}

}  // namespace scree
