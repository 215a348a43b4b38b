#include "src/scene/assemblies/library.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "src/scene/document/table.hpp"
#include "src/scene/tables/tables.hpp"
#include "src/scene/text_file.hpp"
#include "src/scene/urdf/assembly.hpp"

namespace scree {
namespace {

bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
  std::error_code is_missing;
  return std::filesystem::equivalent(a, b, is_missing);
}

bool is_empty_assembly(const Value& assembly) {
  return std::ranges::all_of(assembly.items, [](const Value& kind) {
    return kind.is<Value::Table>() && kind.items.empty();
  });
}

bool is_include(const Field& instancer) { return instancer.path().starts_with("include."); }

/// Loads included files recursively into the document's `assembly` table.
class IncludeLoader {
 public:
  IncludeLoader(Value& document, const std::filesystem::path& scene_file, AssemblyFiles& files)
      : document_(document), scene_file_(scene_file), files_(files) {}

  /// Loads everything that `tables` include. They were written in `file`.
  void visit(Value& tables, const std::filesystem::path& file, const std::string& title) {
    include_stack_.push_back(title);
    for (const char* kind : {"include", "chain"}) {
      Value* instancers = tables.find(kind);
      if (instancers == nullptr) continue;
      for (const Field& instancer :
           Table::named_entries_of({*instancers, kind, scope_}, limits::copies)) {
        follow(instancer, file.parent_path());
      }
    }
    include_stack_.pop_back();
  }

 private:
  void follow(const Field& instancer, const std::filesystem::path& folder) {
    Value& table = instancer.value();
    if (Value* file = table.find("file")) {
      // A `file` from --set replaces the `assembly` key, which stands for the user's earlier
      // `file`.
      if (file->place.starts_with("--set ")) table.erase("assembly");
      if (table.find("assembly") != nullptr)
        instancer.entry(*file).refuse("cannot go with \"assembly\"; keep one");
      const Field path = instancer.entry(*file);
      if (path.text().empty() || path.text().find('\0') != std::string::npos)
        path.refuse_type("the path of a TOML file or a URDF");
      file->content = urdf::is_robot_file(path.text()) ? load_robot(instancer, path, folder)
                                                       : load(path, folder);
      file->key = "assembly";
    }
    if (table.find("assembly") == nullptr) return;
    const std::string& name = instancer.entry(*table.find("assembly")).text();
    Value& assembly = find_assembly(name, instancer);
    if (is_include(instancer)) urdf::refuse_robot_keys(instancer, name);
    const bool has_file = files_.contains(name);
    const std::string title = has_file ? files_[name].string() : "assembly." + name;
    if (is_empty_assembly(assembly))
      instancer.refuse(fmt::format("names {}, which has nothing to include", title));
    if (std::ranges::count(include_stack_, title) > 0) refuse_cycle(instancer, title);
    if (include_stack_.size() > limits::nesting) {
      instancer.refuse(fmt::format("nests includes more than {} deep", limits::nesting));
    }
    if (visited_.insert(name).second) visit(assembly, has_file ? files_[name] : scene_file_, title);
  }

  [[noreturn]] void refuse_cycle(const Field& field, const std::string& title) const {
    field.refuse(fmt::format("makes a cycle of includes: {} -> {}",
                             fmt::join(include_stack_, " -> "), title));
  }

  Value& assemblies() {
    Value* found = document_.find("assembly");
    return found != nullptr ? *found : document_.set("assembly", {.place = document_.place});
  }

  Value& find_assembly(const std::string& name, const Field& instancer) {
    Words known;
    for (const Field& entry :
         Table::named_entries_of({assemblies(), "assembly", scope_}, limits::assemblies)) {
      if (entry.key() == name) return entry.value();
      known.emplace_back(entry.key());
    }
    instancer.refuse(fmt::format("names the unknown assembly {}; {}", cite(name),
                                 suggest(name, known, "[assembly.NAME] tables")));
  }

  /// An unused assembly NAME: the file's stem, reduced to the characters that a NAME allows.
  std::string new_name(const std::filesystem::path& path) {
    std::string stem = path.stem().string().substr(0, limits::name_bytes - 8);
    const auto is_odd = [](unsigned char byte) {
      return byte >= 0x80 || (std::isalnum(byte) == 0 && byte != '-');
    };
    std::ranges::replace_if(stem, is_odd, '_');
    if (stem.empty() || stem.front() == '-') stem.insert(stem.begin(), '_');
    std::string name = stem;
    for (int twin = 2; assemblies().find(name) != nullptr; ++twin)
      name = fmt::format("{}_{}", stem, twin);
    return name;
  }

  /// Returns the NAME of the file's assembly.
  std::string load(const Field& file, const std::filesystem::path& folder) {
    const std::filesystem::path path = folder / file.text();
    if (is_same_file(path, scene_file_)) refuse_cycle(file, scene_file_.string());
    for (const auto& known : files_) {
      if (is_same_file(path, known.second)) return known.first;
    }
    refuse_pipe(path, file.place());
    const std::string text = read_scene_text(path, file.place());
    Value tables = with_include_place(file, [&] { return parse_document(text, path.string()); });
    // Drop the tables that only a whole scene has, so that a scene can be included unchanged.
    for (const char* key : {"time", "world", "fluid", "solver", "start", "output", "parallel"}) {
      tables.erase(key);
    }
    return add(std::move(tables), path);
  }

  /// Each include of a URDF has an assembly of its own, as its motors and materials are part of it.
  std::string load_robot(const Field& instancer, const Field& file,
                         const std::filesystem::path& folder) {
    if (!is_include(instancer))
      file.refuse("cannot be a URDF in a chain; only an include takes one");
    const std::filesystem::path path = folder / file.text();
    refuse_pipe(path, file.place());
    const std::string text = read_scene_text(path, file.place());
    // A robot's initial posture may use the parameters of the scene's own file, but not those of an
    // included file, which differ between copies.
    SceneRegistry names;
    Scope scope{.all = &names};
    if (Value* parameters = document_.find("parameters");
        parameters != nullptr && include_stack_.size() == 1)
      read_parameters({*parameters, "parameters", scope}, scope);
    const Field include(instancer.value(), instancer.path(), scope);
    return add(
        with_include_place(file, [&] { return urdf::assembly_of(text, path, include, folder); }),
        path);
  }

  std::string add(Value tables, const std::filesystem::path& path) {
    std::string name = new_name(path);
    assemblies().set(name, std::move(tables));
    files_[name] = path;
    return name;
  }

  /// Calls `read`, and appends the place of the `file` key to any InputError.
  template <class Read>
  static Value with_include_place(const Field& file, const Read& read) {
    try {
      return read();
    } catch (const InputError& error) {
      throw with_more(error, fmt::format(" [from {} at {}]", file.path(), file.place()));
    }
  }

  Value& document_;
  const std::filesystem::path& scene_file_;
  AssemblyFiles& files_;
  Scope scope_;
  std::vector<std::string> include_stack_;
  std::set<std::string> visited_;
};

}  // namespace

void gather_assemblies(Value& document, const std::filesystem::path& scene_file,
                       AssemblyFiles& files) {
  IncludeLoader(document, scene_file, files).visit(document, scene_file, scene_file.string());
}

std::string read_scene_text(const std::filesystem::path& file, const std::string& place) {
  TextFile source(file, place);
  std::string text;
  while (text.size() <= limits::scene_bytes && source.read_more(text)) {
  }
  return text;
}

}  // namespace scree
