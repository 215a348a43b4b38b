// [grains.NAME]: grains that are read from a file, laid out, placed in a region, or poured.
#include <fmt/format.h>

#include <limits>

#include "src/scene/lammps/units.hpp"
#include "src/scene/tables/tables.hpp"

namespace scree {
namespace {

constexpr std::int64_t largest_whole = std::numeric_limits<std::int64_t>::max();

std::string read_group(const Field& group) {
  if (group.value().is<std::int64_t>()) return std::to_string(group.whole(0, largest_whole));
  if (!group.value().is<std::string>()) group.refuse_type("a name in quotes, or an atom type");
  return group.text();
}

GrainFile read_file_source(const Table& table, const Field& file) {
  table.refuse_keys(
      {"count", "layout", "region", "seed", "radius", "scale", "sieve", "orientation", "rate"},
      "cannot go with \"file\", which gives the grains' places and sizes");
  GrainFile source{.path = read_path(file, "the path of a CSV or LAMMPS file")};
  if (const auto group = table.find("group")) source.group = read_group(*group);
  if (const auto timestep = table.find("timestep")) {
    source.timestep = static_cast<std::uint64_t>(timestep->whole(0, largest_whole));
  }
  if (const auto units = table.find("units")) {
    const Words styles = lammps::unit_styles();
    source.units = styles[units->choice(styles)];
  }
  source.keep_ids = table.get("keep_ids", {source.keep_ids}).boolean();
  return source;
}

void read_layout(const Field& field, GrainFill& fill) {
  const Table table(field, {"origin", "spacing", "counts", "stagger"});
  GrainLayout& layout = fill.layout.emplace();
  layout.origin = table.require("origin", "the first grain's centre, [x, y, z]").vector();
  const Field spacing = table.require("spacing", "from one centre to the next, [x, y, z]");
  layout.spacing = spacing.vector({0, limits::extent.high, " m"});
  const Field counts = table.require("counts", "how many grains along each axis, [x, y, z]");
  const std::vector<Field> along = counts.list(3, "[x, y, z]");
  double product = 1;
  for (int axis = 0; axis < 3; ++axis) {
    layout.counts[axis] = along[axis].whole(1, limits::grains_of_a_table);
    product *= static_cast<double>(layout.counts[axis]);
    if (layout.counts[axis] > 1 && layout.spacing[axis] == 0) {
      spacing.refuse(
          fmt::format("must be positive in {}, along which there are several grains", "xyz"[axis]));
    }
  }
  if (product > static_cast<double>(limits::grains_of_a_table)) {
    counts.refuse(
        fmt::format("makes {:g} grains; the limit is {}", product, limits::grains_of_a_table));
  }
  const Field stagger = table.get("stagger", {false});
  layout.staggers = stagger.boolean();
  if (layout.staggers && layout.counts.x == 1) stagger.refuse("needs two grains or more along x");
  fill.count =
      layout.in_layer(0) * ((layout.counts.z + 1) / 2) + layout.in_layer(1) * (layout.counts.z / 2);
}

BoxRegion region_around(const GrainLayout& layout, double radius) {
  Box box = box_around(layout.origin, radius);
  for (int axis = 0; axis < 3; ++axis) {
    box.high[axis] += static_cast<double>(layout.counts[axis] - 1) * layout.spacing[axis];
  }
  return {box.low, box.high};
}

void read_fill_source(const Table& table, double shape_radius, GrainsTable& grains, Scene& scene) {
  table.refuse_keys({"group", "keep_ids", "timestep", "units"},
                    "applies only to grains from a \"file\"");
  GrainFill fill;
  if (const auto layout = table.find("layout")) {
    table.refuse_keys({"count", "region", "rate"},
                      "cannot go with \"layout\", which gives the grains' places");
    grains.place = layout->place();
    read_layout(*layout, fill);
  } else {
    const Field count =
        table.require("count", R"(how many grains to place; or give a "file" or a "layout")");
    grains.place = count.place();
    fill.count = static_cast<std::uint64_t>(count.whole(0, limits::grains_of_a_table));
    grains.inlet = fill.region = read_region_within(
        table.require("region", "the box or cylinder to place the grains in"), scene.periodicity);
  }
  read_grain_sizes(table, shape_radius, grains.fullness(), fill, scene);
  if (fill.layout) fill.region = region_around(*fill.layout, fill.max_radius);
  const Field seed = table.get("seed", {std::int64_t{0}});
  fill.seed = static_cast<std::uint64_t>(seed.whole(0, largest_whole));
  if (const auto rate = table.find("rate")) fill.rate = rate->within(limits::rate);
  grains.source = std::move(fill);
  grains.velocity = table.get("velocity", list_of(Vec3d{})).vector();
}

/// Spheres and the grains of a layout are left unturned unless they ask.
std::optional<Quaternion> read_orientation(const Table& table, const GrainsTable& grains) {
  if (!table.find("orientation")) {
    if (!grains.shape || table.find("layout")) return Quaternion{};
    if (std::holds_alternative<GrainFile>(grains.source)) return std::nullopt;
  }
  const Field field = table.get("orientation", {std::string("random")});
  if (field.value().is<Value::List>() || field.value().is<Value::Table>())
    return field.orientation();
  if (!field.value().is<std::string>() || field.text() != "random") {
    field.refuse_type(R"("random", or a quaternion [w, x, y, z])");
  }
  return std::nullopt;
}

}  // namespace

GrainsTable read_grains(const Field& field, Scene& scene) {
  const Table table(field, {"material", "file", "group", "keep_ids", "timestep", "units", "count",
                            "region", "seed", "radius", "shape", "scale", "sieve", "orientation",
                            "velocity", "rate", "inlet", "layout", "active"});
  GrainsTable grains{.name = field.key(), .material = read_material_of(table)};
  const double shape_radius = read_grain_shape(table, grains, scene);
  if (const auto file = table.find("file")) {
    grains.place = file->place();
    GrainFile source = read_file_source(table, *file);
    source.default_radius = shape_radius;
    grains.source = source;
  } else if (scene.start_from && !table.find("count") && !table.find("layout")) {
    table.refuse_keys({"group", "keep_ids", "timestep", "units", "region", "seed", "radius",
                       "scale", "sieve", "rate"},
                      "needs a \"count\" or a \"file\"");
    grains.place = field.place();
    grains.source = GrainsOfEarlierRun{};
  } else {
    read_fill_source(table, shape_radius, grains, scene);
  }
  if (const auto velocity = table.find("velocity")) grains.velocity = velocity->vector();
  if (const auto inlet = table.find("inlet")) {
    grains.inlet = read_region_within(*inlet, scene.periodicity);
  }
  grains.orientation = read_orientation(table, grains);
  grains.active = table.get("active", {true}).condition();
  return grains;
}

}  // namespace scree
