#include "src/scene/formulas/binding.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/scene/formulas/functions.hpp"
#include "src/scene/formulas/syntax.hpp"

namespace scree {
namespace {

template <class List>
std::optional<std::size_t> position_in(const List& names, std::string_view name) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) return std::nullopt;
  return found - names.begin();
}

/// A kind of table that has a time series, whose columns formulas call KIND.NAME.COLUMN.
struct SeriesKind {
  std::string_view word;
  std::string_view plural;
  const NameIndex& names;
  std::vector<std::string> columns;

  [[nodiscard]] std::size_t reading_count() const { return names.size() * columns.size(); }
};

/// The kinds, in the order of the Readings.
std::array<SeriesKind, 6> kinds_in(const SceneRegistry& all) {
  const std::vector<std::string> by_table = table_columns(all.grains.in_order());
  const auto listed = [](std::span<const std::string_view> columns,
                         const std::vector<std::string>& more = {}) {
    std::vector<std::string> both(columns.begin(), columns.end());
    both.insert(both.end(), more.begin(), more.end());
    return both;
  };
  return {{{"body", "bodies", all.bodies, listed(body_columns)},
           {"sink", "sinks", all.sinks, listed(sink_columns, by_table)},
           {"probe", "probes", all.probes, listed(probe_columns, by_table)},
           {"joint", "joints", all.joints, listed(joint_columns)},
           {"meter", "meters", all.meters, listed(meter_columns)},
           {"bond", "bonds", all.bonds, listed(bond_columns)}}};
}

/// The number of Readings before those of the cell.
std::size_t count_named_readings(const SceneRegistry& all) {
  std::size_t count = step_columns.size();
  for (const SeriesKind& kind : kinds_in(all)) count += kind.reading_count();
  return count;
}

std::size_t find_cell_reading(std::string_view name, const FormulaText& source,
                              const Scope& scope) {
  if (!scope.all->has_cell) source.refuse(fmt::format("{} needs a [cell] table", cite(name)));
  const std::string_view column = name.substr(cell_prefix.size());
  if (const auto index = position_in(cell_columns, column))
    return count_named_readings(*scope.all) + *index;
  source.refuse(
      fmt::format("unknown column {}; {}", cite(column),
                  suggest(column, {cell_columns.begin(), cell_columns.end()}, "columns")));
}

/// The index in the Readings of x, y or z.
std::size_t find_position_reading(std::string_view name, const FormulaText& source,
                                  const Scope& scope) {
  if (scope.parameter(name))
    source.refuse(fmt::format("{} is a coordinate here, but also a parameter; rename that", name));
  scope.all->has_read_position = true;
  return count_named_readings(*scope.all) + (name.front() - 'x');
}

/// The index in the Readings of KIND.NAME.COLUMN. `name` must have a `series_prefix_of`.
std::size_t find_series_reading(std::string_view name, const FormulaText& source,
                                const Scope& scope) {
  SceneRegistry& all = *scope.all;
  const auto kinds = kinds_in(all);
  std::size_t first = step_columns.size();
  const SeriesKind* kind = kinds.data();
  for (; !name.starts_with(kind->word); ++kind) first += kind->reading_count();
  if (&kind->names == &all.probes) all.has_read_probes = true;

  const std::size_t first_dot = name.find('.');
  const std::size_t last_dot = name.rfind('.');
  if (first_dot == last_dot) {
    source.refuse(fmt::format("write {0}.NAME.COLUMN, such as {0}.{1}.{2}", kind->word,
                              kind->names.size() == 0 ? "NAME" : scope.visible(kind->names)[0],
                              kind->columns[0]));
  }
  const std::string_view table = name.substr(first_dot + 1, last_dot - first_dot - 1);
  const std::string_view column = name.substr(last_dot + 1);

  const auto table_index = scope.find(kind->names, table);
  if (!table_index) {
    source.refuse(fmt::format("unknown {} {}; {}", kind->word, cite(table),
                              suggest(table, scope.visible(kind->names), kind->plural)));
  }
  const auto column_index = position_in(kind->columns, column);
  if (!column_index) {
    const Words columns(kind->columns.begin(), kind->columns.end());
    source.refuse(
        fmt::format("unknown column {}; {}", cite(column), suggest(column, columns, "columns")));
  }
  return first + *table_index * kind->columns.size() + *column_index;
}

[[noreturn]] void refuse_name(std::string_view name, const FormulaText& source, const Scope& scope,
                              bool may_vary) {
  const std::size_t end = static_cast<std::size_t>(name.data() - source.text.data()) + name.size();
  if (trimmed(std::string_view(source.text).substr(end)).starts_with('(')) {
    source.refuse(fmt::format("unknown function {}; {}", cite(name),
                              suggest(name, function_names(), "functions")));
  }
  Words known{"pi"};
  for (const Scope* holder = &scope; holder != nullptr; holder = holder->outer) {
    for (const auto& parameter : holder->parameters) known.emplace_back(parameter.first);
  }
  if (may_vary) known.insert(known.end(), step_columns.begin(), step_columns.end());
  if (may_vary && scope.find(scope.all->bodies, name.substr(0, name.find('.')))) {
    source.refuse(fmt::format("unknown name {}; write body.NAME.COLUMN", cite(name)));
  }
  source.refuse(fmt::format("unknown name {}; {}", cite(name), suggest(name, known, "names")));
}

}  // namespace

NameBinding binding_of(std::string_view name, const FormulaText& source, const Scope& scope,
                       bool may_vary) {
  if (name == "pi") return pi;
  if (scope.has_position && (name == "x" || name == "y" || name == "z"))
    return find_position_reading(name, source, scope);
  if (const auto parameter = scope.parameter(name)) return *parameter;
  const auto column = position_in(step_columns, name);
  const bool is_of_cell = name.starts_with(cell_prefix);
  if (!column && !is_of_cell && series_prefix_of(name).empty())
    refuse_name(name, source, scope, may_vary);
  if (!may_vary) {
    source.refuse(fmt::format(
        "this key is fixed before the run, so it cannot use {}; only motion, force, "
        "torque, motor, active, until, and the rates of pours, belts, a cell and a fluid can",
        cite(name)));
  }
  if (is_of_cell) return find_cell_reading(name, source, scope);
  return column ? *column : find_series_reading(name, source, scope);
}

bool is_built_in(std::string_view name) {
  return name == "pi" || name == "body" || position_in(step_columns, name) ||
         position_in(function_names(), name);
}

}  // namespace scree
