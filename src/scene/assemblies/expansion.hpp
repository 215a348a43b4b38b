// Expands a scene's includes and chains into copies, and reads the bodies and joints of each. All
// names are declared before any table is read, since any table may refer to any other.
#pragma once

#include <deque>
#include <set>

#include "src/scene/assemblies/library.hpp"
#include "src/scene/tables/material.hpp"
#include "src/scene/tables/shape_cache.hpp"
#include "src/scene/tables/tables.hpp"

namespace scree {

/// The scene's own file, one copy of an assembly, or one link of a chain.
struct Copy {
  struct Member {
    Field table;
    std::string name;  ///< with the copy's prefix
  };

  Scope scope;
  const Copy* outer = nullptr;
  std::optional<Field> instancer;  ///< the include or chain table that made this copy
  std::string name;                ///< in full, such as "truck_3"
  std::string family;              ///< its prefix without the numbers of copies, such as "truck_"
  Value* tables = nullptr;         ///< null for a link that is given as a single body table
  std::vector<Member> bodies;
  std::vector<Member> joints;

  /// Its tables of one kind, such as "material", if it has any.
  [[nodiscard]] std::optional<Field> find(const char* kind) const;
};

/// A `[chain.NAME]` table within one copy.
struct Chain {
  Field table;
  const Copy* holder = nullptr;
  std::vector<Copy*> links;
  std::vector<Index> hinged;       ///< for each link, the body that the hinges attach to
  std::vector<JointTable> hinges;  ///< named by `declare_hinges`, and filled in by `lay`
};

/// The totals that are checked against the scene's limits.
struct CopyCounts {
  double copies = 0;
  double bodies = 0;
  double joints = 0;
  double values = 0;  ///< the parameters and materials of copies
};

/// Holds all the copies of a scene while its tables are read.
class Expansion {
 public:
  Expansion(Value& document, const AssemblyFiles& files, Scene& scene);
  Expansion(const Expansion&) = delete;
  Expansion& operator=(const Expansion&) = delete;
  ~Expansion() = default;

  [[nodiscard]] const Scope& scope() const { return copies_.front().scope; }
  [[nodiscard]] SceneRegistry& names() { return all_; }

  // The stages, in the order in which to call them. `read_bodies` needs the scene's gravity and
  // grains.
  void declare();
  void read_materials();
  void read_bodies();
  void read_joints();

  /// The chain of includes that led to the table being read, as the suffix of a message. Empty in
  /// the scene's own file.
  [[nodiscard]] std::string include_trace() const;

 private:
  // expansion.cpp
  void enter(const Copy& copy);
  void read_bodies_of(const Copy& copy);
  void limit_shapes(const Field& body);

  // declarations.cpp
  Copy& add_copy(const Copy& outer, const Field& instancer, const std::string& name);
  void open_assembly(Copy& copy, const Field& assembly);
  void declare_members(Copy& copy, const Words& omitted);
  void declare_name(const Field& table, const std::string& name, NameIndex& names);
  [[nodiscard]] CopyCounts copy_counts() const;
  /// Refuses the table if `count` copies, each like the one made since `before`, would exceed a
  /// limit.
  void limit_copies(const Field& instancer, const CopyCounts& before, double count) const;

  // include.cpp. `repeats` is how many copies like `copy` the enclosing grids will make.
  void declare_instancers(Copy& copy, const Words& omitted, double repeats);
  void declare_include(const Copy& holder, const Field& field, double repeats);
  /// `given` has the parameters that the include or chain itself defines, such as "copy".
  void read_parameters_of(Copy& copy, const Scope& given);
  /// The scope in which the keys of an include or a chain are read for one of its copies.
  static Scope scope_with(const Copy& holder, std::map<std::string, double, std::less<>> given);

  // chain.cpp
  void declare_links(Chain& chain);
  void declare_link(Chain& chain, const Table& table);
  void declare_hinges(Chain& chain);
  void lay(Chain& chain);

  Scene& scene_;
  Value& document_;
  std::filesystem::path folder_;
  std::map<std::string, std::filesystem::path> folders_;  ///< by assembly, if it has a file
  ShapeCache shapes_;
  SceneRegistry all_;
  MaterialReader materials_;

  std::deque<Copy> copies_;  ///< links come last, since their poses depend on other bodies
  std::size_t first_link_ = 0;
  std::deque<Chain> chains_;
  std::size_t values_ = 0;
  std::size_t parts_ = 0;

  const Copy* current_ = nullptr;
  std::size_t traced_warnings_ = 0;
  std::set<std::string> warnings_of_copies_;
};

/// A copy's tables of one kind, such as "body", except those that its include omits.
std::vector<Field> tables_of(const Copy& copy, const char* kind, const Words& omitted);

/// The `record` of an include or a chain: whether each of `count` copies is recorded.
std::vector<bool> read_recorded_copies(const Table& table, std::size_t count);

}  // namespace scree
