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

/// Full names, each with the number of what it names.
class Names {
 public:
  /// False if the name is taken.
  bool add(const std::string& name, Index number) { return numbers_.emplace(name, number).second; }
  /// Numbers them in order.
  bool add(const std::string& name) { return add(name, size()); }
  [[nodiscard]] Index size() const { return static_cast<Index>(numbers_.size()); }
  [[nodiscard]] std::optional<Index> find(const std::string& name) const;
  /// By number.
  [[nodiscard]] Words in_order() const;

 private:
  std::unordered_map<std::string, Index> numbers_;
};

struct FormulaProgram;
class ShapeMemory;

/// What all the files of a scene share while they are read.
struct Register {
  Names grains;
  Names bodies;
  Names joints;
  Names sinks;
  Names meters;
  Names probes;
  Names bonds;
  bool has_cell = false;
  Names materials;
  Names collision_groups;
  /// Set by compiling a formula that does. Probes are otherwise measured only for their series.
  bool has_read_probes = false;
  bool has_read_position = false;  ///< likewise: see `Scope::has_position`
  /// The parameters of the scene's own file that a copy has read.
  std::set<std::string> read_by_copies;
  std::unordered_map<std::string, std::shared_ptr<FormulaProgram>> programs;  ///< by their text
  ShapeMemory* shapes = nullptr;
  /// The defaults of included files. They may differ from copy to copy, so no document keeps them.
  std::list<Value> passing_defaults;
};

/// That of the scene's own file, or of one copy of an included file.
struct Scope {
  Register* all = nullptr;
  const Scope* outer = nullptr;
  std::string prefix;  ///< of the names that it declares, such as "truck_3_"
  std::map<std::string, double, std::less<>> parameters;
  const std::filesystem::path* folder = nullptr;  ///< to which its paths are relative
  Placement placement;
  bool is_recorded = true;
  /// Whether defaults are written into its tables, which so become those of the scene as run.
  bool keeps_defaults = false;
  /// Whether formulas may use x, y and z, which then follow all other Readings.
  bool has_position = false;

  // These look here first, and then outward.
  [[nodiscard]] std::optional<double> parameter(std::string_view name) const;
  [[nodiscard]] std::optional<Index> find(const Names& names, std::string_view name) const;

  /// All `names`, as short as they can be written here, the nearest first. For suggestions.
  [[nodiscard]] Words visible(const Names& names) const;
};

}  // namespace scree
