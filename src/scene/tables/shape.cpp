// The shapes of bodies. A new one needs a reader and a row in `shape_kinds`.
#include <fmt/format.h>

#include "src/scene/tables/shape_cache.hpp"
#include "src/scene/tables/tables.hpp"

namespace scree {
namespace {

Parts read_sphere(const Table& table, Scene& /*scene*/) {
  const double radius = table.require("radius", "in metres").within(limits::radius);
  return {{{.type = ShapeType::sphere, .radius = radius, .bound = radius}}};
}

Parts read_ellipsoid(const Table& table, Scene& /*scene*/) {
  const Vec3d radii = table.require("radii", "its half axes, [x, y, z]").vector(limits::radius);
  return {{{.type = ShapeType::ellipsoid,
            .size = radii * 2.0,
            .bound = max(radii.x, max(radii.y, radii.z))}}};
}

Parts read_box(const Table& table, Scene& /*scene*/) {
  const Vec3d size = table.require("size", "its lengths, [x, y, z]").vector(limits::solid_length);
  return {{{.type = ShapeType::box, .size = size, .bound = length(size) / 2}}};
}

Parts read_cylinder(const Table& table, Scene& /*scene*/) {
  const double radius = table.require("radius", "in metres").within(limits::radius);
  const double height = table.require("length", "along z, in metres").within(limits::solid_length);
  return {{{.type = ShapeType::cylinder,
            .radius = radius,
            .size = {0, 0, height},
            .bound = length(Vec3d{radius, 0, height / 2})}}};
}

Parts read_capsule(const Table& table, Scene& /*scene*/) {
  const double radius = table.require("radius", "in metres").within(limits::radius);
  const double height = table.require("length", "along z and without its caps, in metres")
                            .within({0, limits::solid_length.high, " m"});
  return {{{.type = ShapeType::capsule,
            .radius = radius,
            .size = {0, 0, height},
            .bound = radius + height / 2}}};
}

Parts read_plane(const Table& table, Scene& /*scene*/) {
  return {{{.type = ShapeType::plane,
            .normal = table.get("normal", list_of(Shape{}.normal)).direction()}}};
}

Parts read_tank(const Table& table, Scene& /*scene*/) {
  const Vec3d size = table.require("size", "its inner lengths, [x, y, z]").vector(limits::extent);
  return {{{.type = ShapeType::tank,
            .size = size,
            .bound = length(Vec3d{size.x / 2, size.y / 2, size.z})}}};
}

ProfilePoint read_profile_point(const Field& field) {
  const std::vector<Field> point = field.list(2, "a point [r, z]");
  return {point[0].within({0, limits::extent.high, " m"}), point[1].within(limits::component)};
}

void check_segment(const ProfilePoint& start, const ProfilePoint& end, const Field& where) {
  if (length(Vec3d{end.r - start.r, 0, end.z - start.z}) < limits::extent.low) {
    where.refuse("repeats the point before it; leave one out");
  }
  if (start.r == 0 && end.r == 0) {
    where.refuse("ends a segment that lies on the axis, and so makes no wall; points are [r, z]");
  }
}

Parts read_revolved(const Table& table, Scene& scene) {
  std::vector<ProfilePoint>& profiles = scene.geometry.profiles;
  const Field profile = table.require("profile", "its points, [[r, z], [r, z], ...]");
  const std::vector<Field> points = profile.list();
  if (points.size() < 2 || points.size() > limits::profile_points) {
    profile.refuse_type(fmt::format("a list of 2 to {} points [r, z]", limits::profile_points));
  }
  Shape shape{.type = ShapeType::revolved,
              .first_point = static_cast<Index>(profiles.size()),
              .point_count = static_cast<Index>(points.size()),
              .bound = 0};
  for (const Field& field : points) {
    const ProfilePoint point = read_profile_point(field);
    if (profiles.size() > shape.first_point) check_segment(profiles.back(), point, field);
    profiles.push_back(point);
    shape.bound = max(shape.bound, length(Vec3d{point.r, 0, point.z}));
  }
  return {{shape}};
}

struct ShapeKind {
  std::string_view name;
  Words keys;
  Parts (*read)(const Table&, Scene&);
};

std::vector<ShapeKind> shape_kinds() {
  return {{"sphere", {"radius"}, read_sphere},
          {"ellipsoid", {"radii"}, read_ellipsoid},
          {"box", {"size"}, read_box},
          {"cylinder", {"radius", "length"}, read_cylinder},
          {"capsule", {"radius", "length"}, read_capsule},
          {"convex", {"points", "file", "scale", "checksum"}, read_convex},
          {"clump", {"file", "scale", "checksum"}, read_clump},
          {"mesh", {"file", "scale", "checksum"}, read_mesh},
          {"plane", {"normal"}, read_plane},
          {"tank", {"size"}, read_tank},
          {"revolved", {"profile"}, read_revolved}};
}

ShapeKind read_kind(const Field& field) {
  const std::vector<ShapeKind> kinds = shape_kinds();
  Words names;
  for (const ShapeKind& kind : kinds) names.push_back(kind.name);
  const Field type = Table::type_of(field, R"({ type = "sphere", radius = 0.01 })");
  return kinds[type.choice(names)];
}

Parts read_shape(const Field& field, Scene& scene) {
  ShapeKind kind = read_kind(field);
  kind.keys.insert(kind.keys.end(), {"type", "position", "orientation", "repeat"});
  const Table table(field, kind.keys);
  Parts parts = field.scope().all->shapes->geometries.get_or_read(
      field, [&] { return kind.read(table, scene); });
  const Pose pose = read_pose(table);
  for (BodyShape& part : parts) {
    const Vec3d& offset = part.pose.position;
    part.pose = {offset == Vec3d{} ? pose.position : to_world(pose, offset), pose.orientation};
  }
  const std::optional<Field> repeat = table.find("repeat");
  if (!repeat) return parts;
  const std::vector<Pose> moves = read_repeat(*repeat);
  if (moves.size() * parts.size() > limits::parts_of_a_shape) {
    repeat->refuse(fmt::format("makes more than {} parts", limits::parts_of_a_shape));
  }
  Parts repeated;
  for (const Pose& move : moves) {
    for (const BodyShape& part : parts) repeated.push_back({part.shape, move * part.pose});
  }
  return repeated;
}

}  // namespace

Pose read_pose(const Table& table) {
  return {table.get("position", list_of(Vec3d{})).vector(),
          table.get("orientation", list_of({{1.0}, {0.0}, {0.0}, {0.0}})).orientation()};
}

Parts read_shapes(const Field& field, Scene& scene) {
  const std::vector<Field> shapes = field.one_or_more();
  if (shapes.size() > limits::shapes_of_a_body) {
    shapes[limits::shapes_of_a_body].refuse(
        fmt::format("is one too many: the limit is {}", limits::shapes_of_a_body));
  }
  Parts parts;
  for (const Field& shape : shapes) {
    const Parts more = read_shape(shape, scene);
    parts.insert(parts.end(), more.begin(), more.end());
    if (parts.size() > limits::parts_of_a_shape) {
      shape.refuse(fmt::format("makes more than {} parts in all", limits::parts_of_a_shape));
    }
  }
  return parts;
}

bool is_one_sphere(Value& shape) {
  if (shape.is<Value::List>()) return shape.items.size() == 1 && is_one_sphere(shape.items.front());
  const Value* type = shape.find("type");
  return shape.find("repeat") == nullptr && type != nullptr && type->is<std::string>() &&
         std::get<std::string>(type->content) == "sphere";
}

}  // namespace scree
