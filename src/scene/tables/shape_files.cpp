// The shapes that come from files or lists of points: convex hulls, clumps and meshes.
#include <fmt/format.h>
#include <xxhash.h>

#include "src/scene/grain_file.hpp"
#include "src/scene/meshes/triangle_file.hpp"
#include "src/scene/shapes/hull_build.hpp"
#include "src/scene/tables/shape_cache.hpp"
#include "src/scene/tables/tables.hpp"

namespace scree {
namespace {

constexpr std::string_view mesh_file = "the path of an STL or OBJ file";

std::filesystem::path read_shape_path(const Field& file, Scene& scene, std::string_view expected) {
  return scene.shape_files.emplace_back(read_path(file, expected));
}

/// The `scale` of a hull or a mesh may have a factor for each axis. A negative one mirrors.
std::optional<Vec3d> read_stretch(const Table& table) {
  const std::optional<Field> scale = table.find("scale");
  const bool is_clump = table.find("type")->text() == "clump";
  if (!scale || !scale->value().is<Value::List>() || is_clump) return std::nullopt;
  const Vec3d factors = scale->vector();
  for (int axis = 0; axis < 3; ++axis) {
    if (!limits::scale.holds(std::fabs(factors[axis]))) scale->refuse("would flatten the shape");
  }
  return factors;
}

/// The uniform `scale`; 1 if it has a factor for each axis instead.
double read_scale(const Table& table) {
  return read_stretch(table) ? 1 : table.get("scale", {1.0}).within(limits::scale);
}

/// Writes a checksum of the file's data into the scene as run, so that no run is resumed with
/// another shape.
template <class Item>
void write_checksum(const Table& table, const std::vector<Item>& items) {
  const std::uint64_t sum = XXH3_64bits(items.data(), items.size() * sizeof(Item));
  table.field().value().set("checksum", {fmt::format("{:016x}", sum)});
}

void require_size(const Field& field, double size, const limits::Range& range) {
  if (range.holds(size)) return;
  field.refuse(
      fmt::format("gives a size of {:g} m, which must be from {:g} to {:g} m; set \"scale\"", size,
                  range.low, range.high));
}

std::vector<Vec3d> read_points_file(const Field& file, Scene& scene) {
  const auto path = read_shape_path(file, scene, "the path of an STL, OBJ or CSV file");
  std::vector<Vec3d> points;
  if (lower_case(path.extension().string()) == ".csv") {
    read_grain_file({.path = path, .keep_ids = false, .default_radius = 1}, file.place(),
                    [&](const GrainRow& row) { points.push_back(row.grain.position); });
    return points;
  }
  TriangleFile mesh = read_triangle_file(path, file.place());
  if (mesh.triangles.empty()) return std::move(mesh.vertices);
  for (const auto& corners : mesh.triangles) {
    points.insert(points.end(), corners.begin(), corners.end());
  }
  return points;
}

}  // namespace

Parts read_convex(const Table& table, Scene& scene) {
  const std::optional<Field> file = table.find("file");
  const Field source = file ? *file : table.require("points", R"([[x, y, z], ...]; or a "file")");
  std::vector<Vec3d> points;
  if (file) {
    if (const auto list = table.find("points")) list->refuse("cannot go with \"file\"; keep one");
    points = read_points_file(*file, scene);
    write_checksum(table, points);
  } else {
    for (const Field& point : source.list()) points.push_back(point.vector());
  }
  if (const auto factors = read_stretch(table)) stretch(points, *factors);
  const double factor = read_scale(table);
  for (Vec3d& point : points) point = point * factor;

  const std::optional<BodyShape> hull = add_hull(points, scene.geometry);
  if (!hull) source.refuse("encloses no volume; it needs four points that are not in one plane");
  require_size(source, hull->shape.bound, limits::solid_length);
  if (hull->shape.point_count > limits::quick_hull_points) {
    scene.warnings.push_back(source.remark(fmt::format(
        "gives a hull of {} corners, and each contact visits them all; a coarser one is quicker",
        hull->shape.point_count)));
  }
  return {*hull};
}

Parts read_clump(const Table& table, Scene& scene) {
  constexpr std::string_view expected = "the path of a CSV file of x,y,z,r";
  const Field file = table.require("file", expected);
  const GrainFile source{.path = read_shape_path(file, scene, expected), .keep_ids = false};
  const double factor = read_scale(table);
  Parts spheres;
  std::vector<double> numbers;
  const auto add_sphere = [&](const GrainRow& row) {
    if (spheres.size() == limits::parts_of_a_shape) {
      file.refuse(fmt::format("has more than {} spheres", limits::parts_of_a_shape));
    }
    const Vec3d& centre = row.grain.position;
    const double radius = row.grain.radius * factor;
    require_size(file, radius, limits::radius);
    spheres.push_back({{.radius = radius, .bound = radius}, {centre * factor}});
    numbers.insert(numbers.end(), {centre.x, centre.y, centre.z, row.grain.radius});
  };
  read_grain_file(source, file.place(), add_sphere, &scene.warnings);
  write_checksum(table, numbers);
  return spheres;
}

Parts read_mesh(const Table& table, Scene& scene) {
  const Field file = table.require("file", mesh_file);
  const std::filesystem::path path = read_shape_path(file, scene, mesh_file);
  TriangleSoup triangles = read_triangle_file(path, file.place()).triangles;
  if (triangles.empty()) {
    file.refuse(
        fmt::format("names \"{}\", which has vertices but no faces; it may have been cut "
                    "short",
                    path.string()));
  }
  if (const auto factors = read_stretch(table)) stretch(triangles, *factors);
  write_checksum(table, triangles);
  const double factor = read_scale(table);
  rescale(triangles, factor);

  const BuiltMesh mesh = add_mesh(triangles, scene.geometry);
  if (mesh.shape.face_count == 0) {
    file.refuse(fmt::format("names \"{}\", none of whose {} triangles has an area", path.string(),
                            triangles.size()));
  }
  require_size(file, mesh.shape.bound, limits::extent);
  if (mesh.zero_area + mesh.duplicates > 0) {
    scene.warnings.push_back(file.remark(
        fmt::format("has {} zero-area and {} duplicate triangles among its {}; they are skipped",
                    mesh.zero_area, mesh.duplicates, triangles.size())));
  }
  file.scope().all->shapes->meshes[mesh.shape.first_face] = {
      file.place(), file.path(), path, read_stretch(table).value_or(Vec3d{factor, factor, factor})};
  return {{mesh.shape}};
}

}  // namespace scree
