// A scene's own file and the copies that its includes and chains make, from their names to their
// bodies and joints. All names are declared before any table is read, as any may refer to any.
#pragma once

#include <deque>
#include <set>

#include "src/scene/assemblies/library.hpp"
#include "src/scene/tables/material.hpp"
#include "src/scene/tables/shape_memory.hpp"
#include "src/scene/tables/tables.hpp"

namespace scree {

/// The scene's own file, one copy of an assembly, or one link of a chain.
struct Copy {
  struct Member {
    Field table;
    std::string name;  ///< in full
  };

  Scope scope;
  const Copy* outer = nullptr;
  std::optional<Field> maker;  ///< the include or the chain
  std::string name;            ///< in full, such as "truck_3"
  std::string family;          ///< its prefix without the numbers of copies, such as "truck_"
  Value* tables = nullptr;     ///< null for a link that is one body's table
  std::vector<Member> bodies;
  std::vector<Member> joints;

  /// Such as its `material` tables, if it has any.
  [[nodiscard]] std::optional<Field> find(const char* kind) const;
};

/// A `[chain.NAME]` table within one copy.
struct Chain {
  Field table;
  const Copy* holder = nullptr;
  std::vector<Copy*> links;
  std::vector<Index> hinged;       ///< the body of each link that has its pins
  std::vector<JointTable> hinges;  ///< named when it is declared, and placed when it is laid
};

/// What the limits of a scene count.
struct CopyCensus {
  double copies = 0;
  double bodies = 0;
  double joints = 0;
  double values = 0;  ///< the parameters and materials of copies
};

class Expansion {
 public:
  Expansion(Value& document, const AssemblyFiles& files, Scene& scene);
  Expansion(const Expansion&) = delete;
  Expansion& operator=(const Expansion&) = delete;
  ~Expansion() = default;

  [[nodiscard]] const Scope& scope() const { return copies_.front().scope; }
  [[nodiscard]] Register& names() { return all_; }

  // The stages, in their order. Bodies need the scene's gravity and grains.
  void declare();
  void read_materials();
  void read_bodies();
  void read_joints();

  /// Which includes led to what is being read, to end a message with. Empty in the scene's own
  /// file.
  [[nodiscard]] std::string trail() const;

 private:
  // expansion.cpp
  void enter(const Copy& copy);
  void read_bodies_of(const Copy& copy);
  void limit_shapes(const Field& body);

  // declarations.cpp
  Copy& add_copy(const Copy& outer, const Field& maker, const std::string& name);
  void open_assembly(Copy& copy, const Field& assembly);
  void declare_members(Copy& copy, const Words& omitted);
  void declare_name(const Field& table, const std::string& name, Names& names);
  [[nodiscard]] CopyCensus census() const;
  /// Refuses a `count` of copies like the one made since `before`, if it is beyond the limits.
  void limit_copies(const Field& maker, const CopyCensus& before, double count) const;

  // include.cpp. `repeats` is how many like `copy` the grids around it will make.
  void declare_makers(Copy& copy, const Words& omitted, double repeats);
  void declare_include(const Copy& holder, const Field& field, double repeats);
  /// `given` are the parameters that the maker itself defines, such as `copy`.
  void read_parameters_of(Copy& copy, const Scope& given);
  /// The scope in which a maker's keys are read for one of its copies.
  static Scope scope_with(const Copy& holder, std::map<std::string, double, std::less<>> given);

  // chain.cpp
  void declare_links(Chain& chain);
  void declare_link(Chain& chain, const Table& table);
  void declare_hinges(Chain& chain);
  void lay(Chain& chain);

  Scene& scene_;
  Value& document_;
  std::filesystem::path folder_;
  std::map<std::string, std::filesystem::path> folders_;  ///< of the assemblies that have files
  ShapeMemory shapes_;
  Register all_;
  MaterialReader materials_;

  std::deque<Copy> copies_;  ///< links come last, as they are placed by the other bodies
  std::size_t first_link_ = 0;
  std::deque<Chain> chains_;
  std::size_t values_ = 0;
  std::size_t parts_ = 0;

  const Copy* current_ = nullptr;
  std::size_t told_warnings_ = 0;
  std::set<std::string> warnings_of_copies_;
};

/// Such as the `body` tables of a copy, but for those that its include leaves out.
std::vector<Field> tables_of(const Copy& copy, const char* kind, const Words& omitted);

/// The `record` of an include or a chain: whether each of `count` copies is recorded.
std::vector<bool> read_recorded_copies(const Table& table, std::size_t count);

}  // namespace scree
