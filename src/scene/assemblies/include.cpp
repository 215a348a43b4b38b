// [include.NAME]: an assembly, placed once or on a grid.
#include <fmt/format.h>

#include <algorithm>

#include "src/scene/assemblies/expansion.hpp"

namespace scree {
namespace {

struct IncludeGrid {
  Vec3<std::int64_t> counts{1, 1, 1};
  Vec3d spacing;

  [[nodiscard]] std::int64_t size() const { return counts.x * counts.y * counts.z; }
  /// The grid indices of a copy, with x running fastest.
  [[nodiscard]] Vec3d indices(std::int64_t copy) const {
    const std::int64_t row = copy / counts.x;
    const std::int64_t layer = row / counts.y;
    return {static_cast<double>(copy % counts.x), static_cast<double>(row % counts.y),
            static_cast<double>(layer)};
  }
};

IncludeGrid read_include_grid(const Field& field) {
  if (!field.value().is<Value::Table>())
    field.refuse_type("{ counts = [x, y, z], spacing = [x, y, z] }");
  const Table table(field, {"counts", "spacing"});
  const Field counts = table.require("counts", "how many copies along each axis, [x, y, z]");
  const std::vector<Field> along = counts.list(3, "[x, y, z]");
  IncludeGrid grid;
  for (int axis = 0; axis < 3; ++axis) grid.counts[axis] = along[axis].whole(0, limits::copies);
  if (grid.size() > static_cast<std::int64_t>(limits::copies)) {
    counts.refuse(fmt::format("makes {} copies; the limit is {}", grid.size(), limits::copies));
  }
  grid.spacing = table.require("spacing", "from one copy to the next, [x, y, z]").vector();
  return grid;
}

Words read_omitted(const Table& table, const Value& assembly) {
  const std::optional<Field> field = table.find("omit");
  if (!field) return {};
  Words known;
  for (const Value& kind : assembly.items) {
    if (kind.key == "parameters" || kind.key == "material" || kind.key == "pair") continue;
    for (const Value& entry : kind.items) known.emplace_back(entry.key);
  }
  Words omitted;
  for (const Field& name : field->one_or_more()) omitted.push_back(known[name.choice(known)]);
  return omitted;
}

}  // namespace

std::vector<bool> read_recorded_copies(const Table& table, std::size_t count) {
  std::vector<bool> is_recorded(count, false);
  if (count == 0) return is_recorded;
  const std::optional<Field> field = table.find("record");
  if (!field) {
    is_recorded[0] = true;
  } else if (field->value().is<Value::List>()) {
    for (const Field& copy : field->list()) {
      is_recorded[copy.whole(0, static_cast<std::int64_t>(count) - 1)] = true;
    }
  } else {
    is_recorded.assign(count, field->flag());
  }
  if (!table.field().scope().is_recorded) is_recorded.assign(count, false);
  return is_recorded;
}

Scope Expansion::scope_with(const Copy& holder, std::map<std::string, double, std::less<>> given) {
  return {.all = holder.scope.all,
          .outer = &holder.scope,
          .prefix = holder.scope.prefix,
          .parameters = std::move(given),
          .folder = holder.scope.folder};
}

void Expansion::read_parameters_of(Copy& copy, const Scope& given) {
  enter(*copy.outer);
  copy.scope.parameters = given.parameters;
  const std::optional<Field> own = copy.find("parameters");
  if (Value* overrides = copy.instancer->value().find("parameters")) {
    const Field field(*overrides, copy.instancer->path() + ".parameters", given);
    Words known;
    if (own) {
      for (const Value& parameter : own->value().items) known.emplace_back(parameter.key);
    }
    for (const Field& entry : Table::entries_of(field, limits::parameters)) {
      if (std::ranges::count(known, entry.key()) == 0) {
        entry.refuse(fmt::format("is not among the [parameters] of what it includes; {}",
                                 suggest(entry.key(), known, "parameters")));
      }
      copy.scope.parameters[entry.key()] = entry.number();
    }
  }
  enter(copy);
  if (own) read_parameters(*own, copy.scope);
}

void Expansion::declare_instancers(Copy& copy, const Words& omitted, double repeats) {
  for (const Field& chain : tables_of(copy, "chain", omitted)) {
    chains_.push_back({chain, &copy});
    all_.collision_groups.add(copy.scope.prefix + chain.key());
    ++values_;
  }
  for (const Field& include : tables_of(copy, "include", omitted)) {
    declare_include(copy, include, repeats);
  }
}

void Expansion::declare_include(const Copy& holder, const Field& field, double repeats) {
  const Table table(field, {"assembly", "file", "position", "orientation", "parameters", "grid",
                            "omit", "record"});
  if (!table.find("assembly"))
    field.refuse(R"(needs "file": the path of the TOML file or URDF to include)");
  const Field assembly = *table.find("assembly");
  const Words omitted = read_omitted(table, *document_.find("assembly")->find(assembly.text()));
  const std::optional<Field> grid_field = table.find("grid");
  const IncludeGrid grid = grid_field ? read_include_grid(*grid_field) : IncludeGrid{};
  const std::vector<bool> is_recorded = read_recorded_copies(table, grid.size());

  for (std::int64_t number = 0; number < grid.size(); ++number) {
    const Vec3d at = grid.indices(number);
    Scope given = scope_with(holder, {});
    if (grid_field) {
      given.parameters = {
          {"copy", static_cast<double>(number)}, {"ix", at.x}, {"iy", at.y}, {"iz", at.z}};
    }
    Pose pose = read_pose(table.in(given));
    for (int axis = 0; axis < 3; ++axis) pose.position[axis] += at[axis] * grid.spacing[axis];

    // Estimate the totals from the first copy, so that nested grids that are too large are refused
    // before they are made.
    const double like_this = number == 0 ? repeats * static_cast<double>(grid.size()) : 1;
    const CopyCounts before = copy_counts();
    Copy& copy = add_copy(holder, field,
                          grid_field ? fmt::format("{}_{}", field.key(), number) : field.key());
    copy.scope.placement = Placement(holder.scope.placement.pose(pose));
    copy.scope.is_recorded = is_recorded[number];
    open_assembly(copy, assembly);
    read_parameters_of(copy, given);
    declare_members(copy, omitted);
    declare_instancers(copy, omitted, like_this);
    enter(holder);
    limit_copies(field, before, like_this);
  }
}

}  // namespace scree
