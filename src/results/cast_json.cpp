// Writes and reads frames/groups.json.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "kernels/failure.hpp"
#include "src/results/cast.hpp"

namespace scree {
namespace {

using CastJson = nlohmann::ordered_json;

constexpr int cast_format = 1;
constexpr std::array<std::string_view, 4> kind_names{"grains", "fixed", "driven", "free"};
constexpr std::array<std::string_view, 10> shape_names{"sphere",    "plane", "tank",     "revolved",
                                                       "ellipsoid", "box",   "cylinder", "capsule",
                                                       "convex",    "mesh"};
static_assert(shape_names.size() == static_cast<std::size_t>(ShapeType::mesh) + 1);

CastJson json_of(const Vec3d& v) { return {v.x, v.y, v.z}; }

CastJson json_of(const Figure& figure) {
  const Shape& shape = figure.shape;
  const Quaternion& q = figure.pose.orientation;
  CastJson json{{"type", shape_names.at(static_cast<std::size_t>(shape.type))},
                {"position", json_of(figure.pose.position)},
                {"orientation", {q.w, q.v.x, q.v.y, q.v.z}}};
  if (shape.radius > 0) json["radius"] = shape.radius;
  if (!(shape.size == Vec3d{})) json["size"] = json_of(shape.size);
  if (shape.type == ShapeType::plane) json["normal"] = json_of(shape.normal);
  for (const ProfilePoint& point : figure.profile) json["profile"].push_back({point.r, point.z});
  for (const Vec3d& point : figure.surface.points) json["points"].push_back(json_of(point));
  if (!figure.surface.triangles.empty()) json["triangles"] = figure.surface.triangles;
  return json;
}

CastJson json_of(const Actor& actor) {
  CastJson json{{"name", actor.name},
                {"kind", kind_names.at(static_cast<std::size_t>(actor.kind))},
                {"material", actor.material}};
  if (actor.form == no_index) return json;
  json["form"] = actor.form;
  if (actor.kind == Actor::Kind::grains) json["radius"] = actor.radius;
  return json;
}

void require_sound(bool holds, const char* otherwise) {
  if (!holds) throw std::invalid_argument(otherwise);
}

double real_in(const CastJson& json) {
  const auto number = json.get<double>();
  require_sound(std::fabs(number) < 1e15, "a number is too large");
  return number;
}

Vec3d vector_in(const CastJson& json) {
  return {real_in(json.at(0)), real_in(json.at(1)), real_in(json.at(2))};
}

const CastJson& list_in(const CastJson& json, const char* key) {
  static const CastJson none = CastJson::array();
  require_sound(!json.contains(key) || json[key].is_array(), "a list is not one");
  return json.contains(key) ? json[key] : none;
}

template <class Enum, std::size_t Size>
Enum named_in(const CastJson& json, const std::array<std::string_view, Size>& names) {
  const auto found = std::ranges::find(names, json.get<std::string>());
  require_sound(found != names.end(), "a type or kind is unknown");
  return static_cast<Enum>(found - names.begin());
}

Figure figure_in(const CastJson& json) {
  const CastJson& q = json.at("orientation");
  Figure figure{{.type = named_in<ShapeType>(json.at("type"), shape_names)},
                {vector_in(json.at("position")),
                 {real_in(q.at(0)), {real_in(q.at(1)), real_in(q.at(2)), real_in(q.at(3))}}}};
  if (json.contains("radius")) figure.shape.radius = real_in(json["radius"]);
  if (json.contains("size")) figure.shape.size = vector_in(json["size"]);
  if (json.contains("normal")) figure.shape.normal = vector_in(json["normal"]);
  for (const CastJson& point : list_in(json, "profile"))
    figure.profile.push_back({real_in(point.at(0)), real_in(point.at(1))});
  for (const CastJson& point : list_in(json, "points"))
    figure.surface.points.push_back(vector_in(point));
  for (const CastJson& triangle : list_in(json, "triangles")) {
    figure.surface.triangles.push_back(triangle.get<Surface::Triangle>());
    for (const std::int64_t corner : figure.surface.triangles.back()) {
      require_sound(corner >= 0 && corner < std::ssize(figure.surface.points),
                    "a triangle has a corner that is not among the points");
    }
  }
  return figure;
}

Actor actor_in(const CastJson& json, std::size_t forms) {
  Actor actor{json.at("name"), named_in<Actor::Kind>(json.at("kind"), kind_names),
              json.at("material")};
  if (actor.kind == Actor::Kind::grains && !json.contains("form")) return actor;
  actor.form = json.at("form");
  require_sound(actor.form < forms, "a group has a form that is not listed");
  if (actor.kind == Actor::Kind::grains) actor.radius = real_in(json.at("radius"));
  require_sound(actor.radius > 0, "a radius is not positive");
  return actor;
}

Cast cast_in(const CastJson& json) {
  require_sound(json.at("format") == cast_format, "another version of scree wrote it");
  Cast cast{vector_in(json.at("gravity")),
            {vector_in(json.at("period").at(0)), vector_in(json.at("period").at(1))}};
  for (const CastJson& figures : json.at("forms")) {
    Form& form = cast.forms.emplace_back();
    for (const CastJson& figure : figures) form.push_back(figure_in(figure));
  }
  for (const CastJson& actor : json.at("groups"))
    cast.actors.push_back(actor_in(actor, cast.forms.size()));
  require_sound(
      std::ranges::is_partitioned(
          cast.actors, [](const Actor& actor) { return actor.kind == Actor::Kind::grains; }),
      "grains follow a named body");
  return cast;
}

}  // namespace

std::string cast_json(const Cast& cast) {
  CastJson json{{"format", cast_format},
                {"gravity", json_of(cast.gravity)},
                {"period", {json_of(cast.period.low), json_of(cast.period.high)}},
                {"groups", CastJson::array()},
                {"forms", CastJson::array()}};
  for (const Actor& actor : cast.actors) json["groups"].push_back(json_of(actor));
  for (const Form& form : cast.forms) {
    CastJson& figures = json["forms"].emplace_back(CastJson::array());
    for (const Figure& figure : form) figures.push_back(json_of(figure));
  }
  return json.dump() + '\n';
}

Cast parse_cast(std::string_view json, const std::filesystem::path& file) {
  try {
    return cast_in(CastJson::parse(json));
  } catch (const CastJson::parse_error& error) {
    throw InputError(file.string(),
                     "the file is damaged: it is not JSON at byte " + std::to_string(error.byte));
  } catch (const CastJson::exception&) {
    throw InputError(file.string(),
                     "the file is damaged: a value is missing, or of the wrong type");
  } catch (const std::invalid_argument& error) {
    throw InputError(file.string(), std::string("the file cannot be used: ") + error.what());
  }
}

}  // namespace scree
