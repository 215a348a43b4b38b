// Writes and reads frames/groups.json.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "kernels/failure.hpp"
#include "src/results/group_catalogue.hpp"

namespace scree {
namespace {

using CatalogueJson = nlohmann::ordered_json;

constexpr int catalogue_format = 1;
constexpr std::array<std::string_view, 4> kind_names{"grains", "fixed", "driven", "free"};
constexpr std::array<std::string_view, 10> shape_names{"sphere",    "plane", "tank",     "revolved",
                                                       "ellipsoid", "box",   "cylinder", "capsule",
                                                       "convex",    "mesh"};
static_assert(shape_names.size() == static_cast<std::size_t>(ShapeType::mesh) + 1);

CatalogueJson json_of(const Vec3d& v) { return {v.x, v.y, v.z}; }

CatalogueJson json_of(const FormPart& part) {
  const Shape& shape = part.shape;
  const Quaternion& q = part.pose.orientation;
  CatalogueJson json{{"type", shape_names.at(static_cast<std::size_t>(shape.type))},
                     {"position", json_of(part.pose.position)},
                     {"orientation", {q.w, q.v.x, q.v.y, q.v.z}}};
  if (shape.radius > 0) json["radius"] = shape.radius;
  if (!(shape.size == Vec3d{})) json["size"] = json_of(shape.size);
  if (shape.type == ShapeType::plane) json["normal"] = json_of(shape.normal);
  for (const ProfilePoint& point : part.profile) json["profile"].push_back({point.r, point.z});
  for (const Vec3d& point : part.surface.points) json["points"].push_back(json_of(point));
  if (!part.surface.triangles.empty()) json["triangles"] = part.surface.triangles;
  return json;
}

CatalogueJson json_of(const GroupInfo& info) {
  CatalogueJson json{{"name", info.name},
                     {"kind", kind_names.at(static_cast<std::size_t>(info.kind))},
                     {"material", info.material}};
  if (info.form == no_index) return json;
  json["form"] = info.form;
  if (info.kind == GroupInfo::Kind::grains) json["radius"] = info.radius;
  return json;
}

void require_sound(bool holds, const char* otherwise) {
  if (!holds) throw std::invalid_argument(otherwise);
}

double real_in(const CatalogueJson& json) {
  const auto number = json.get<double>();
  require_sound(std::fabs(number) < 1e15, "a number is too large");
  return number;
}

Vec3d vector_in(const CatalogueJson& json) {
  return {real_in(json.at(0)), real_in(json.at(1)), real_in(json.at(2))};
}

const CatalogueJson& list_in(const CatalogueJson& json, const char* key) {
  static const CatalogueJson none = CatalogueJson::array();
  require_sound(!json.contains(key) || json[key].is_array(), "a list is not one");
  return json.contains(key) ? json[key] : none;
}

template <class Enum, std::size_t Size>
Enum named_in(const CatalogueJson& json, const std::array<std::string_view, Size>& names) {
  const auto found = std::ranges::find(names, json.get<std::string>());
  require_sound(found != names.end(), "a type or kind is unknown");
  return static_cast<Enum>(found - names.begin());
}

FormPart part_in(const CatalogueJson& json) {
  const CatalogueJson& q = json.at("orientation");
  FormPart part{{.type = named_in<ShapeType>(json.at("type"), shape_names)},
                {vector_in(json.at("position")),
                 {real_in(q.at(0)), {real_in(q.at(1)), real_in(q.at(2)), real_in(q.at(3))}}}};
  if (json.contains("radius")) part.shape.radius = real_in(json["radius"]);
  if (json.contains("size")) part.shape.size = vector_in(json["size"]);
  if (json.contains("normal")) part.shape.normal = vector_in(json["normal"]);
  for (const CatalogueJson& point : list_in(json, "profile"))
    part.profile.push_back({real_in(point.at(0)), real_in(point.at(1))});
  for (const CatalogueJson& point : list_in(json, "points"))
    part.surface.points.push_back(vector_in(point));
  for (const CatalogueJson& triangle : list_in(json, "triangles")) {
    part.surface.triangles.push_back(triangle.get<Surface::Triangle>());
    for (const std::int64_t corner : part.surface.triangles.back()) {
      require_sound(corner >= 0 && corner < std::ssize(part.surface.points),
                    "a triangle has a corner that is not among the points");
    }
  }
  return part;
}

GroupInfo group_info_in(const CatalogueJson& json, std::size_t forms) {
  GroupInfo info{json.at("name"), named_in<GroupInfo::Kind>(json.at("kind"), kind_names),
                 json.at("material")};
  if (info.kind == GroupInfo::Kind::grains && !json.contains("form")) return info;
  info.form = json.at("form");
  require_sound(info.form < forms, "a group has a form that is not listed");
  if (info.kind == GroupInfo::Kind::grains) info.radius = real_in(json.at("radius"));
  require_sound(info.radius > 0, "a radius is not positive");
  return info;
}

GroupCatalogue catalogue_in(const CatalogueJson& json) {
  require_sound(json.at("format") == catalogue_format, "another version of scree wrote it");
  GroupCatalogue catalogue{
      vector_in(json.at("gravity")),
      {vector_in(json.at("period").at(0)), vector_in(json.at("period").at(1))}};
  for (const CatalogueJson& parts : json.at("forms")) {
    Form& form = catalogue.forms.emplace_back();
    for (const CatalogueJson& part : parts) form.push_back(part_in(part));
  }
  for (const CatalogueJson& info : json.at("groups"))
    catalogue.groups.push_back(group_info_in(info, catalogue.forms.size()));
  require_sound(std::ranges::is_partitioned(
                    catalogue.groups,
                    [](const GroupInfo& info) { return info.kind == GroupInfo::Kind::grains; }),
                "grains follow a named body");
  return catalogue;
}

}  // namespace

std::string catalogue_json(const GroupCatalogue& catalogue) {
  CatalogueJson json{{"format", catalogue_format},
                     {"gravity", json_of(catalogue.gravity)},
                     {"period", {json_of(catalogue.period.low), json_of(catalogue.period.high)}},
                     {"groups", CatalogueJson::array()},
                     {"forms", CatalogueJson::array()}};
  for (const GroupInfo& info : catalogue.groups) json["groups"].push_back(json_of(info));
  for (const Form& form : catalogue.forms) {
    CatalogueJson& parts = json["forms"].emplace_back(CatalogueJson::array());
    for (const FormPart& part : form) parts.push_back(json_of(part));
  }
  return json.dump() + '\n';
}

GroupCatalogue parse_catalogue(std::string_view json, const std::filesystem::path& file) {
  try {
    return catalogue_in(CatalogueJson::parse(json));
  } catch (const CatalogueJson::parse_error& error) {
    throw InputError(file.string(),
                     "the file is damaged: it is not JSON at byte " + std::to_string(error.byte));
  } catch (const CatalogueJson::exception&) {
    throw InputError(file.string(),
                     "the file is damaged: a value is missing, or of the wrong type");
  } catch (const std::invalid_argument& error) {
    throw InputError(file.string(), std::string("the file cannot be used: ") + error.what());
  }
}

}  // namespace scree
