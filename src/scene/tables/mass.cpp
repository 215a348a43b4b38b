// A body's mass, centre of mass and inertia: as given, or else those of its solids.
#include <fmt/format.h>
#include <xxhash.h>

#include "src/scene/shapes/solid_mass.hpp"
#include "src/scene/tables/shape_cache.hpp"
#include "src/scene/tables/tables.hpp"

namespace scree {
namespace {

using Rows = std::array<Vec3d, 3>;

Value write_inertia(const Rows& tensor, double factor) {
  if (tensor[0].y == 0 && tensor[0].z == 0 && tensor[1].z == 0) {
    return list_of(Vec3d{tensor[0].x, tensor[1].y, tensor[2].z} * factor);
  }
  return list_of(
      {list_of(tensor[0] * factor), list_of(tensor[1] * factor), list_of(tensor[2] * factor)});
}

/// Sylvester's criterion.
bool is_positive_definite(const Rows& tensor) {
  return tensor[0].x > 0 && tensor[0].x * tensor[1].y > square(tensor[0].y) &&
         dot(tensor[0], cross(tensor[1], tensor[2])) > 0;
}

/// Whether a real body can have this inertia: no principal value may exceed the sum of the others,
/// and so half the trace. A flat plate is at that bound, so 0.5% is allowed for values that were
/// rounded to three digits.
bool is_possible(const Rows& inertia) {
  const double bound = 1.005 * (inertia[0].x + inertia[1].y + inertia[2].z) / 2;
  Rows room{-inertia[0], -inertia[1], -inertia[2]};
  for (int axis = 0; axis < 3; ++axis) room[axis][axis] += bound;
  return is_positive_definite(inertia) && is_positive_definite(room);
}

Rows read_inertia(const Field& field) {
  const std::vector<Field> rows = field.list(3, "three principal values, or three rows of three");
  const bool has_rows = rows[0].value().is<Value::List>();
  Rows inertia;
  for (int row = 0; row < 3; ++row) {
    if (has_rows)
      inertia[row] = rows[row].vector({-limits::inertia.high, limits::inertia.high, ""});
    const Field diagonal = has_rows ? rows[row].list()[row] : rows[row];
    inertia[row][row] = diagonal.within(limits::inertia);
  }
  if (inertia[0].y != inertia[1].x || inertia[0].z != inertia[2].x ||
      inertia[1].z != inertia[2].y) {
    field.refuse("must be symmetric");
  }
  if (!is_possible(inertia)) {
    field.refuse(
        "is impossible: each principal value must be positive, and no more than the sum "
        "of the other two");
  }
  return inertia;
}

Vec3d read_centre(const Table& table, const BodyTable& body, const Vec3d& of_shapes) {
  const Field field = table.get("center_of_mass", list_of(of_shapes));
  const Vec3d centre = field.vector();
  if (body.motion && !body.motion->angle && centre != Vec3d{}) {
    field.refuse(
        fmt::format("is [{:g}, {:g}, {:g}], but must be zero when motion.angle is "
                    "\"free\"; centre the shapes on the body's origin",
                    centre.x, centre.y, centre.z));
  }
  return centre;
}

MassProperties mass_of_solids(const BodyTable& body, const Scene& scene, ShapeCache& cache) {
  const double density = scene.materials[body.material].density;
  std::vector<double> numbers{density};
  for (const auto& [shape, pose] : body.shapes) {
    numbers.insert(numbers.end(),
                   {static_cast<double>(shape.type), static_cast<double>(shape.first_point),
                    shape.radius, pose.orientation.w});
    for (const Vec3d& vector : {shape.size, pose.position, pose.orientation.v}) {
      numbers.insert(numbers.end(), {vector.x, vector.y, vector.z});
    }
  }
  const XXH128_hash_t hash = XXH3_128bits(numbers.data(), numbers.size() * sizeof(double));
  const auto entered = cache.masses.try_emplace({hash.low64, hash.high64});
  if (entered.second) entered.first->second = mass_of(body.shapes, scene.geometry, density);
  return entered.first->second;
}

}  // namespace

bool gives_whole_mass(const Table& body) {
  return body.find("mass") && body.find("center_of_mass") && body.find("inertia");
}

MassProperties read_mass(const Table& table, const BodyTable& body, Scene& scene) {
  MassProperties result;
  const bool has_volume = has_wall(body)
                              ? !has_bare_wall(body) && is_free(body) && !table.find("mass")
                              : !body.shapes.empty();
  if (has_volume && !gives_whole_mass(table)) {
    ShapeCache& cache = *table.field().scope().all->shapes;
    const MassProperties solid =
        has_wall(body) ? mass_of_closed_walls(body.shapes, scene.materials[body.material].density,
                                              cache, scene)
                       : mass_of_solids(body, scene, cache);
    result.centre = solid.centre;
    result.mass = table.get("mass", {solid.mass}).within(limits::mass);
    result.inertia =
        read_inertia(table.get("inertia", write_inertia(solid.inertia, result.mass / solid.mass)));
  } else {
    const char* lack = body.shapes.empty() ? "it has no shape" : "a wall has no volume";
    if (is_free(body) || table.find("mass")) {
      const std::string hint = fmt::format("it is free to move, and {}", lack);
      result.mass = table.require("mass", hint).within(limits::mass);
    }
    if (turns_freely(body) || table.find("inertia")) {
      const std::string hint = fmt::format("it is free to turn, and {}", lack);
      result.inertia = read_inertia(table.require("inertia", hint));
    }
  }
  result.centre = read_centre(table, body, result.centre);
  return result;
}

}  // namespace scree
