// Caches shapes and mass properties, so that the copies of an included file build each only once.
#pragma once

#include <algorithm>
#include <map>

#include "src/scene/document/field.hpp"
#include "src/scene/formulas/syntax.hpp"
#include "src/scene/scene.hpp"

namespace scree {

/// Caches the result of reading a value, keyed by the values of the parameters that it mentions.
template <class Result>
class ParameterCache {
 public:
  /// `unread` lists the keys of a table on which the result does not depend.
  explicit ParameterCache(Words unread = {}) : unread_(std::move(unread)) {}

  template <class Read>
  Result get_or_read(const Field& field, const Read& read) {
    if (field.scope().outer == nullptr) return read();
    const auto entered = entries_.try_emplace(&field.value());
    Entry& entry = entered.first->second;
    if (entered.second) {
      for (const Value& item : field.value().items) {
        if (std::ranges::count(unread_, item.key) == 0) gather_names(item, entry.names);
      }
    }
    std::vector<double> numbers;
    for (const std::string& name : entry.names) {
      numbers.push_back(field.scope().parameter(name).value_or(infinity));
    }
    auto found = entry.results.find(numbers);
    if (found == entry.results.end()) found = entry.results.emplace(numbers, read()).first;
    return found->second;
  }

 private:
  struct Entry {
    std::vector<std::string> names;
    std::map<std::vector<double>, Result> results;
  };

  static void gather_names(const Value& value, std::vector<std::string>& names) {
    for (const Value& item : value.items) gather_names(item, names);
    const auto* text = std::get_if<std::string>(&value.content);
    if (text == nullptr || value.key == "file" || value.key == "type") return;
    for (const std::string_view name : names_in(*text)) {
      if (std::ranges::count(names, name) == 0) names.emplace_back(name);
    }
  }

  Words unread_;
  std::map<const Value*, Entry> entries_;
};

/// A mesh after its conversion to a free mesh.
struct FreeMeshPart {
  BodyShape part;
  std::string flaw;  ///< why it has no inside, such as "encloses no volume"; empty if it has one
};

/// Where a mesh came from. Every mesh is first read as a wall, and is read again if its body or
/// grains table needs a free mesh.
struct MeshSource {
  std::string place;
  std::string key;
  std::filesystem::path path;
  Vec3d scale{1, 1, 1};  ///< along each axis
  std::optional<FreeMeshPart> freed;
};

class ShapeCache {
 public:
  /// The parts of one shape table, before they are placed within their body.
  ParameterCache<std::vector<BodyShape>> geometries{{"position", "orientation", "repeat"}};
  /// The parts of a body's whole `shape` key.
  ParameterCache<std::vector<BodyShape>> lists;
  /// Keyed by a hash of the solids and their density, so that equal bodies share an entry wherever
  /// they are written. Parts that overlap take milliseconds to integrate.
  std::map<std::pair<std::uint64_t, std::uint64_t>, MassProperties> masses;
  std::map<Index, MeshSource> meshes;  ///< keyed by the wall's `first_face`
};

}  // namespace scree
