// What the names in a file refer to, and where its contents are placed.
#pragma once

#include <filesystem>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "src/scene/document/value.hpp"
#include "src/scene/placement.hpp"
#include "src/scene/wording.hpp"

namespace scree {

/// Maps the full names of one kind of table to their numbers.
class NameIndex {
 public:
  /// False if the name is taken.
  bool add(const std::string& name, Index number) { return numbers_.emplace(name, number).second; }
  /// Gives the name the next number.
  bool add(const std::string& name) { return add(name, size()); }
  [[nodiscard]] Index size() const { return static_cast<Index>(numbers_.size()); }
  [[nodiscard]] std::optional<Index> find(const std::string& name) const;
  /// All the names, sorted by number.
  [[nodiscard]] Words in_order() const;

 private:
  std::unordered_map<std::string, Index> numbers_;
};

struct FormulaProgram;
class ShapeCache;

/// The names and caches that all the files of a scene share while they are read.
struct SceneRegistry {
  NameIndex grains;
  NameIndex bodies;
  NameIndex joints;
  NameIndex sinks;
  NameIndex meters;
  NameIndex probes;
  NameIndex bonds;
  bool has_cell = false;
  NameIndex materials;
  NameIndex collision_groups;
  /// Set when a formula that reads a probe is compiled. Otherwise probes are measured only when
  /// their series are written.
  bool has_read_probes = false;
  bool has_read_position = false;  ///< set when a formula reads x, y or z
  /// The parameters of the scene's own file that a copy of an included file has read.
  std::set<std::string> read_by_copies;
  std::unordered_map<std::string, std::shared_ptr<FormulaProgram>> programs;  ///< by their text
  ShapeCache* shapes = nullptr;
  /// Holds the defaults of the copy that is being read. They may differ from copy to copy, so they
  /// are not written into the document.
  std::list<Value> temporary_defaults;
};

/// The naming scope and the placement of the scene's own file, or of one copy of an included file.
struct Scope {
  SceneRegistry* all = nullptr;
  const Scope* outer = nullptr;
  std::string prefix;  ///< added to the names that it declares, such as "truck_3_"
  std::map<std::string, double, std::less<>> parameters;
  const std::filesystem::path* folder = nullptr;  ///< the base of its relative paths
  Placement placement;
  bool is_recorded = true;
  /// Whether defaults are written into its tables, and so appear in the scene as run.
  bool keeps_defaults = false;
  /// Whether formulas may use x, y and z, which then follow all other Readings.
  bool has_position = false;

  // Both search this scope first, and then the enclosing ones.
  [[nodiscard]] std::optional<double> parameter(std::string_view name) const;
  [[nodiscard]] std::optional<Index> find(const NameIndex& names, std::string_view name) const;

  /// All `names`, without the prefixes that this scope can omit, innermost first. For "did you
  /// mean" suggestions.
  [[nodiscard]] Words visible(const NameIndex& names) const;
};

}  // namespace scree
