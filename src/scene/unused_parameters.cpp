#include "src/scene/unused_parameters.hpp"

#include <algorithm>

#include "src/scene/formulas/syntax.hpp"

namespace scree {
namespace {

void strike_out_used(const Value& value, std::vector<const Value*>& unused) {
  for (const Value& item : value.items) strike_out_used(item, unused);
  const auto* text = std::get_if<std::string>(&value.content);
  if (text == nullptr) return;
  for (const std::string_view name : names_in(*text)) {
    const auto found = std::ranges::find(unused, name, &Value::key);
    if (found == unused.end()) continue;
    const Value& parameter = **found;
    unused.erase(found);
    strike_out_used(parameter, unused);
  }
}

}  // namespace

std::vector<std::string> unused_parameters(const Value& document,
                                           const std::set<std::string>* read_by_copies) {
  const auto parameters = std::ranges::find(document.items, "parameters", &Value::key);
  if (parameters == document.items.end()) return {};
  std::vector<const Value*> unused;
  for (const Value& parameter : parameters->items) unused.push_back(&parameter);
  for (const Value& table : document.items) {
    if (table.key == "assembly" && read_by_copies != nullptr) {
      for (const std::string& name : *read_by_copies) strike_out_used({name}, unused);
    } else if (&table != &*parameters) {
      strike_out_used(table, unused);
    }
  }
  std::vector<std::string> names(unused.size());
  std::ranges::transform(unused, names.begin(), &Value::key);
  return names;
}

}  // namespace scree
