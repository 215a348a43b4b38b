// The shape of a table's grains, and how large they are.
#include <fmt/format.h>

#include <algorithm>

#include "kernels/bodies/grain.hpp"
#include "src/scene/shapes/solid_mass.hpp"
#include "src/scene/sieve.hpp"
#include "src/scene/tables/tables.hpp"

namespace scree {
namespace {

std::pair<double, double> read_range(const Field& field, const limits::Range& range) {
  if (!field.value().is<Value::List>()) return {field.within(range), field.within(range)};
  const std::vector<Field> ends = field.list(2, "a number or [min, max]");
  const std::pair<double, double> found{ends[0].within(range), ends[1].within(range)};
  if (found.first > found.second) field.refuse("must be [min, max], the smaller first");
  return found;
}

/// Reads a sieve curve, finest first. Each `radius` still holds a diameter. The list may be in
/// either order, since laboratories put the coarsest sieve first.
std::vector<SievePoint> read_sieve_points(const Field& field) {
  std::vector<SievePoint> curve;
  for (const Field& item : field.list()) {
    const std::vector<Field> point = item.list(2, "a point [diameter, share passing]");
    if (point[1].number() > 1) point[1].refuse_type("a share from 0 to 1, and no percentage");
    curve.push_back({point[0].within({2 * limits::radius.low, 2 * limits::radius.high, " m"}),
                     point[1].within({0, 1, ""})});
  }
  if (curve.size() < 2) field.refuse_type("two points or more, each [diameter, share passing]");
  if (curve.front().radius > curve.back().radius) std::ranges::reverse(curve);
  for (std::size_t i = 1; i < curve.size(); ++i) {
    if (curve[i].radius > curve[i - 1].radius && curve[i].passing >= curve[i - 1].passing) continue;
    field.refuse(
        fmt::format("is out of order at the diameter {:g}: each sieve must be coarser than "
                    "the last, and let at least as much pass",
                    curve[i].radius));
  }
  if (curve.front().passing != 0) {
    field.refuse("needs a point [diameter, 0], which gives the size of the finest grains");
  }
  if (curve.back().passing != 1) {
    field.refuse("needs a point [diameter, 1], which gives the size of the coarsest grains");
  }
  return curve;
}

void read_sieve(const Field& field, double fullness,
                const std::function<std::uint64_t(double)>& count_for, GrainFill& fill,
                Scene& scene) {
  fill.sieve = read_sieve_points(field);
  for (SievePoint& point : fill.sieve) point.radius /= 2 * cube_root(fullness);
  fill.count = count_for(fullness * sphere_volume(SieveSizes(fill.sieve, 1).radius(0)));
  const SieveSizes sizes(fill.sieve, fill.count);
  fill.max_radius = sizes.radius(0);
  fill.min_radius = sizes.radius(max<std::uint64_t>(fill.count, 1) - 1);
  if (fill.count > 0 && sizes.share_of_largest() > 0.05) {
    scene.warnings.push_back(field.remark(fmt::format(
        "is followed only roughly: one grain has {:.0f}% of the mass. Take more grains, "
        "or leave out the finest sizes",
        100 * sizes.share_of_largest())));
  }
}

void require_radius(const Field& field, double radius) {
  if (limits::radius.holds(radius)) return;
  field.refuse(fmt::format("gives grains a radius of {:g} m, which must be from {:g} to {:g} m",
                           radius, limits::radius.low, limits::radius.high));
}

}  // namespace

double read_grain_shape(const Table& table, GrainsTable& grains, Scene& scene) {
  const std::optional<Field> field = table.find("shape");
  if (!field) return 0;
  Parts parts = read_shapes(*field, scene);
  if (parts.empty()) field->refuse_type("a shape, or a list of one or more");
  make_meshes_free(parts, R"(close it, or take its hull with type = "convex")",
                   *field->scope().all->shapes, scene);
  for (const BodyShape& part : parts) {
    if (!is_compact(part.shape)) field->refuse("must be a solid; a wall is a [body.NAME]");
  }
  if (is_one_sphere(field->value())) return parts[0].shape.radius;
  grains.shape = grain_shape_of(std::move(parts), scene.geometry);
  if (!(grains.shape->fullness > limits::least_fullness)) {
    field->refuse(fmt::format("is too thin: it must fill at least {:g} of the sphere around it",
                              limits::least_fullness));
  }
  if (table.find("file")) require_radius(*field, grains.shape->radius);
  return grains.shape->radius;
}

void read_grain_sizes(const Table& table, double shape_radius, double fullness,
                      const std::function<std::uint64_t(double)>& count_for, GrainFill& fill,
                      Scene& scene) {
  if (const auto sieve = table.find("sieve")) {
    table.refuse_keys({"radius", "scale"}, "cannot go with \"sieve\", which gives the sizes");
    read_sieve(*sieve, fullness, count_for, fill, scene);
    return require_radius(*sieve, fill.max_radius);
  }
  if (const auto shape = table.find("shape")) {
    table.refuse_keys({"radius"}, R"(cannot go with "shape", which has a size; use "scale")");
    const std::optional<Field> factor = table.find("scale");
    const auto [low, high] = factor ? read_range(*factor, limits::scale) : std::pair{1.0, 1.0};
    fill.min_radius = low * shape_radius;
    fill.max_radius = high * shape_radius;
    require_radius(factor.value_or(*shape), fill.min_radius);
    require_radius(factor.value_or(*shape), fill.max_radius);
  } else {
    table.refuse_keys({"scale"}, R"(needs a "shape"; spheres take a "radius")");
    const Field radius =
        table.require("radius", R"(a number of metres, or [min, max]; or a "shape" or "sieve")");
    std::tie(fill.min_radius, fill.max_radius) = read_range(radius, limits::radius);
  }
  const double low = fill.min_radius;
  const double high = fill.max_radius;
  const double mean_cube = (low + high) * (square(low) + square(high)) / 4;
  fill.count = count_for(fullness * sphere_volume(1) * mean_cube);
}

}  // namespace scree
