// Finds a table of a scene by its NAME.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "kernels/failure.hpp"
#include "src/scene/wording.hpp"

namespace scree {

/// The index of the table called `name`. `kind`, such as "body", is for the InputError that is
/// thrown if there is none.
template <class Table>
std::size_t index_of_table(const std::string& name, const std::vector<Table>& tables,
                           const char* kind) {
  const auto found = std::ranges::find(tables, name, &Table::name);
  if (found != tables.end()) return found - tables.begin();
  Words names;
  for (const Table& table : tables) names.emplace_back(table.name);
  throw InputError(kind + ('.' + excerpt(name)),
                   "the scene has no such table; " + suggest(name, names, "names"));
}

}  // namespace scree
