// [grains.NAME]: grains that are read from a file, laid out, placed in a region, or poured.
#include <fmt/format.h>

#include <algorithm>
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
  table.refuse_keys({"count", "mass", "solid_fraction", "layout", "region", "seed", "radius",
                     "scale", "sieve", "orientation", "rate", "mass_rate"},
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

/// The one of `keys` that the table has, if any. Refuses a table that has more than one.
std::optional<Field> find_one_of(const Table& table, const Words& keys) {
  for (auto key = keys.begin(); key != keys.end(); ++key) {
    std::optional<Field> found = table.find(*key);
    if (!found) continue;
    table.refuse_keys({key + 1, keys.end()}, fmt::format("cannot go with \"{}\"; keep one", *key));
    return found;
  }
  return std::nullopt;
}

Feed read_feed(const Field& rate) {
  Feed feed{rate.formula(), rate.key() == "mass_rate"};
  if (feed.rate.constant())
    static_cast<void>(rate.within(feed.is_by_mass ? limits::mass_rate : limits::rate));
  return feed;
}

/// Reads how many grains are placed at random or poured. Returns the key that gives the amount.
Field read_amount(const Table& table, GrainFill& fill) {
  const std::optional<Field> amount = find_one_of(table, {"count", "mass", "solid_fraction"});
  const std::optional<Field> rate = find_one_of(table, {"rate", "mass_rate"});
  if (rate) fill.feed = read_feed(*rate);
  if (rate && !amount) {
    fill.feed->is_endless = true;
    fill.count = 1'000'000;
    return *rate;
  }
  if (!amount || amount->key() == "count") {
    Field count = table.require(
        "count",
        R"(how many grains to place; or give a "mass", "solid_fraction", "file" or "layout")");
    fill.count = static_cast<std::uint64_t>(count.whole(0, limits::grains_of_a_table));
    return count;
  }
  if (amount->key() == "mass") {
    fill.mass = amount->within(limits::mass);
  } else {
    if (rate)
      rate->refuse("cannot go with \"solid_fraction\", which fills the region at the start");
    fill.solid_fraction = amount->within({1e-9, 0.9, ""});
  }
  return *amount;
}

/// How many grains of the mean volume make up a `mass` or a `solid_fraction`.
std::uint64_t count_in(const Field& amount, const GrainFill& fill, double mean_volume) {
  const bool is_packed = fill.solid_fraction > 0;
  const double count =
      std::round(is_packed ? fill.solid_fraction * Volume(fill.region).capacity() / mean_volume
                           : fill.mass / fill.mean_mass);
  const std::int64_t most = is_packed ? limits::packed_grains : limits::grains_of_a_table;
  if (count < 1) amount.refuse("is less than one grain");
  if (count > static_cast<double>(most))
    amount.refuse(fmt::format("makes {:.0f} grains; the limit is {}", count, most));
  return static_cast<std::uint64_t>(count);
}

void read_fill_source(const Table& table, double shape_radius, GrainsTable& grains, Scene& scene) {
  table.refuse_keys({"group", "keep_ids", "timestep", "units"},
                    "applies only to grains from a \"file\"");
  GrainFill fill;
  const std::optional<Field> layout = table.find("layout");
  if (layout) {
    table.refuse_keys({"count", "mass", "solid_fraction", "region", "rate", "mass_rate"},
                      "cannot go with \"layout\", which gives the grains' places");
    read_layout(*layout, fill);
  }
  const Field amount = layout ? *layout : read_amount(table, fill);
  grains.place = amount.place();
  if (!layout) {
    grains.inlet = fill.region = read_region_within(
        table.require("region", "the box or cylinder to place the grains in"), scene.periodicity);
  }
  const auto count_for = [&](double mean_volume) {
    fill.mean_mass = scene.materials[grains.material].density * mean_volume;
    return fill.mass + fill.solid_fraction > 0 ? count_in(amount, fill, mean_volume) : fill.count;
  };
  read_grain_sizes(table, shape_radius, grains.fullness(), count_for, fill, scene);
  if (fill.layout) fill.region = region_around(*fill.layout, fill.max_radius);
  const Field seed = table.get("seed", {std::int64_t{0}});
  fill.seed = static_cast<std::uint64_t>(seed.whole(0, largest_whole));
  grains.source = std::move(fill);
  grains.velocity = table.get("velocity", list_of(Vec3d{})).vector();
}

bool makes_grains(const Table& table) {
  return std::ranges::any_of(
      Words{"count", "mass", "solid_fraction", "layout", "rate", "mass_rate"},
      [&](std::string_view key) { return table.find(key).has_value(); });
}

/// Empty for random orientations. Spheres and the grains of a layout are not rotated by default.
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
  const Table table(field,
                    {"material", "file",        "group",     "keep_ids",      "timestep", "units",
                     "count",    "region",      "seed",      "radius",        "shape",    "scale",
                     "sieve",    "orientation", "velocity",  "rate",          "inlet",    "layout",
                     "active",   "mass",        "mass_rate", "solid_fraction"});
  GrainsTable grains{.name = field.key(), .material = read_material_of(table)};
  const double shape_radius = read_grain_shape(table, grains, scene);
  if (const auto file = table.find("file")) {
    grains.place = file->place();
    GrainFile source = read_file_source(table, *file);
    source.default_radius = shape_radius;
    grains.source = source;
  } else if (scene.start_from && !makes_grains(table)) {
    table.refuse_keys(
        {"group", "keep_ids", "timestep", "units", "region", "seed", "radius", "scale", "sieve"},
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
