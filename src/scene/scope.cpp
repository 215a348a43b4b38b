#include "src/scene/scope.hpp"

#include <algorithm>

namespace scree {

std::optional<Index> NameIndex::find(const std::string& name) const {
  const auto found = numbers_.find(name);
  if (found == numbers_.end()) return std::nullopt;
  return found->second;
}

Words NameIndex::in_order() const {
  std::vector<std::pair<Index, std::string_view>> numbered;
  numbered.reserve(numbers_.size());
  for (const auto& entry : numbers_) numbered.emplace_back(entry.second, entry.first);
  std::ranges::sort(numbered);
  Words names(numbered.size());
  std::ranges::transform(numbered, names.begin(), [](const auto& entry) { return entry.second; });
  return names;
}

std::optional<double> Scope::parameter(std::string_view name) const {
  for (const Scope* scope = this; scope != nullptr; scope = scope->outer) {
    const auto found = scope->parameters.find(name);
    if (found == scope->parameters.end()) continue;
    if (scope != this && scope->outer == nullptr) all->read_by_copies.insert(found->first);
    return found->second;
  }
  return std::nullopt;
}

std::optional<Index> Scope::find(const NameIndex& names, std::string_view name) const {
  const std::optional<Index> found = names.find(prefix + std::string(name));
  return found || outer == nullptr ? found : outer->find(names, name);
}

Words Scope::visible(const NameIndex& names) const {
  Words left = names.in_order();
  Words shortened;
  for (const Scope* scope = this; scope != nullptr; scope = scope->outer) {
    const auto is_within = [&](std::string_view name) { return name.starts_with(scope->prefix); };
    for (const std::string_view name : left) {
      if (is_within(name)) shortened.push_back(name.substr(scope->prefix.size()));
    }
    std::erase_if(left, is_within);
  }
  return shortened;
}

}  // namespace scree
