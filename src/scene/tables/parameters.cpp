// [parameters]: numbers with names, which may be formulas of each other in any order.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "src/scene/formulas/binding.hpp"
#include "src/scene/formulas/syntax.hpp"
#include "src/scene/tables/tables.hpp"

namespace scree {
namespace {

class ParameterResolver {
 public:
  ParameterResolver(const std::vector<Field>& parameters, Scope& scope) : scope_(scope) {
    for (const Field& parameter : parameters) {
      // Enter the name before it has a value, so that a misspelling of it gets a suggestion.
      const bool is_new = scope.parameters.emplace(parameter.key(), 0).second;
      if (is_new) unresolved_.emplace(parameter.key(), &parameter);
    }
  }

  /// Evaluates a parameter, after all that it uses.
  void resolve(std::string_view name) {
    const auto found = unresolved_.find(name);
    if (found == unresolved_.end()) return;
    const Field& parameter = *found->second;
    if (const auto start = std::ranges::find(chain_, name); start != chain_.end()) {
      parameter.refuse(
          fmt::format("depends on itself: {} -> {}", fmt::join(start, chain_.end(), " -> "), name));
    }
    if (parameter.value().is<std::string>()) {
      chain_.push_back(name);
      for (const std::string_view used : names_in(parameter.text())) resolve(used);
      chain_.pop_back();
    }
    scope_.parameters[parameter.key()] = parameter.number();
    unresolved_.erase(found);
  }

 private:
  Scope& scope_;
  std::map<std::string_view, const Field*> unresolved_;
  Words chain_;
};

}  // namespace

void read_parameters(const Field& field, Scope& scope) {
  const std::vector<Field> parameters = Table::entries_of(field, limits::parameters);
  for (const Field& parameter : parameters) {
    if (!is_parameter_name(parameter.key())) {
      parameter.refuse(
          fmt::format("cannot be used in a formula; name it with up to {} ASCII "
                      "letters, digits and _, beginning with a letter",
                      limits::name_bytes));
    }
    if (is_built_in(parameter.key())) {
      parameter.refuse("has a name that formulas already use; choose another");
    }
  }
  ParameterResolver resolver(parameters, scope);
  for (const Field& parameter : parameters) resolver.resolve(parameter.key());
}

}  // namespace scree
