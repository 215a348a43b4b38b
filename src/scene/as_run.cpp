// Compares and queries the scene.toml of earlier runs, whose input files may have moved or gone.
#include "src/scene/as_run.hpp"

#include <limits>
#include <span>
#include <utility>

#include "src/scene/tables/material.hpp"
#include "src/scene/tables/tables.hpp"
#include "src/scene/unused_parameters.hpp"

namespace scree {
namespace {

/// The tables of one kind in the scene and in its assemblies.
std::vector<Value*> tables_everywhere(Value& document, const char* kind) {
  std::vector<Value*> files{&document};
  if (Value* assemblies = document.find("assembly")) {
    for (Value& assembly : assemblies->items) files.push_back(&assembly);
  }
  std::vector<Value*> found;
  for (Value* file : files) {
    Value* tables = file->find(kind);
    if (tables == nullptr) continue;
    for (Value& table : tables->items) found.push_back(&table);
  }
  return found;
}

/// The `body` tables, and the `link` tables of chains whose links are single bodies.
std::vector<Value*> bodies_everywhere(Value& document) {
  std::vector<Value*> bodies = tables_everywhere(document, "body");
  for (Value* chain : tables_everywhere(document, "chain")) {
    if (Value* link = chain->find("link")) bodies.push_back(link);
  }
  return bodies;
}

void forget_folder(Value* path) {
  if (path == nullptr || !path->is<std::string>()) return;
  const auto whole = std::filesystem::path(std::get<std::string>(path->content)).lexically_normal();
  path->content = (whole.has_filename() ? whole : whole.parent_path()).filename().string();
}

void find_shapes_from_files(Value& value, std::vector<Value*>& shapes) {
  if (value.is<Value::Table>() && value.find("file") != nullptr) shapes.push_back(&value);
  if (!value.is<Value::List>()) return;
  for (Value& item : value.items) find_shapes_from_files(item, shapes);
}

/// Makes the document readable without its files. A count replaces each mass or solid fraction,
/// which need the grains' true shape, and still fluid replaces a flow file. Returns each replaced
/// value with its original.
std::vector<std::pair<Value*, Value>> stand_in_for_amounts_and_flow(Value& document) {
  std::vector<std::pair<Value*, Value>> originals;
  const auto stand_in = [&](Value* value, const char* key, Value other) {
    other.key = key;
    originals.emplace_back(value, std::exchange(*value, std::move(other)));
  };
  for (Value* table : tables_everywhere(document, "grains")) {
    for (const char* key : {"mass", "solid_fraction"}) {
      if (Value* amount = table->find(key)) stand_in(amount, "count", {std::int64_t{1}});
    }
  }
  Value* fluid = document.find("fluid");
  Value* flow = fluid != nullptr ? fluid->find("velocity") : nullptr;
  if (flow != nullptr && flow->is<std::string>()) {
    forget_folder(flow);
    stand_in(flow, "velocity", list_of(Vec3d{}));
  }
  return originals;
}

bool has_value(Value& table, const char* key, std::string_view text) {
  const Value* value = table.find(key);
  return value != nullptr && write_inline(*value) == text;
}

/// Reads a scene as run, to fill in the defaults that it lacks. While it is read, placeholders
/// replace the shapes that come from files: a plane for a mesh that is a wall, and otherwise a box.
Scene read_without_files(Value& document) {
  std::vector<Value*> shapes;
  std::vector<std::list<Value>> keys;
  for (const auto& tables : {tables_everywhere(document, "grains"), bodies_everywhere(document)}) {
    for (Value* table : tables) {
      if (Value* shape = table->find("shape")) find_shapes_from_files(*shape, shapes);
      const bool is_held = has_value(*table, "fixed", "true") || table->find("motion") != nullptr;
      for (Value* shape : std::span(shapes).subspan(keys.size())) {
        const bool is_wall = is_held && has_value(*shape, "type", R"("mesh")");
        const char* stand_in = is_wall ? "type = 'plane'" : "type = 'box'\nsize = [1, 1, 1]";
        keys.push_back(std::exchange(shape->items, parse_as_run(stand_in).items));
      }
    }
  }
  std::vector<std::pair<Value*, Value>> originals = stand_in_for_amounts_and_flow(document);
  Scene scene{.file = "scene.toml"};
  read_tables(document, {}, scene);
  for (auto& [value, original] : originals) *value = std::move(original);
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    shapes[i]->items = std::move(keys[i]);
    forget_folder(shapes[i]->find("file"));
  }
  return scene;
}

/// A scene reduced to the keys that affect the motion, with its surface laws.
struct ComparableScene {
  Value document;
  std::vector<SurfaceLaw> laws;
};

/// The document is read again, so that a scene from an older version gains the defaults of newer
/// keys.
ComparableScene comparable_scene(Value document) {
  apply_override(document, "time.until=false");
  const Scene scene = read_without_files(document);
  forget_outputs(document);
  if (!scene.formulas_read_probes) document.erase("probe");
  for (const std::string& name : unused_parameters(document))
    document.find("parameters")->erase(name);
  for (Value& grains : document.find("grains")->items) forget_folder(grains.find("file"));
  forget_folder(document.find("start")->find("from"));
  // A table that is missing is an empty one.
  for (const char* kind : {"parameters", "material", "pair", "body", "joint", "include", "chain",
                           "assembly", "probe"}) {
    if (document.find(kind) == nullptr) document.set(kind, {});
  }
  // Move [solver] last. Its defaults follow from the other tables, so a difference in those should
  // be reported first.
  Value solver = *document.find("solver");
  document.erase("solver");
  document.set("solver", std::move(solver));
  return {std::move(document), scene.laws};
}

/// Removes the surface-law keys whose effective values agree in both scenes, since an omitted key
/// may give the same value as a written one.
void forget_same_laws(Value& document, const ComparableScene& a, const ComparableScene& b) {
  const auto forget = [&](Value& table) {
    table.items.remove_if([&](const Value& item) { return agree_on(item.key, a.laws, b.laws); });
  };
  for (Value& material : document.find("material")->items) forget(material);
  for (Value& first : document.find("pair")->items) {
    for (Value& pair : first.items) forget(pair);
  }
}

}  // namespace

Value parse_as_run(std::string_view text) {
  return parse_document(text, "scene.toml", std::numeric_limits<std::size_t>::max());
}

void forget_outputs(Value& document) {
  for (const char* table : {"output", "parallel", "field"}) document.erase(table);
  if (Value* time = document.find("time")) {
    for (const char* key : {"end", "until"}) time->erase(key);
  }
  for (Value* body : bodies_everywhere(document)) body->erase("record");
  for (const char* kind : {"joint", "include", "chain"}) {
    for (Value* table : tables_everywhere(document, kind)) table->erase("record");
  }
}

std::optional<std::string> first_difference(std::string_view then, std::string_view now) {
  // Shortcut: most scenes are resumed with at most a later end, so their includes need not be
  // expanded.
  const auto without_outputs = [](std::string_view text) {
    Value document = parse_as_run(text);
    forget_outputs(document);
    return document;
  };
  if (!describe_difference(without_outputs(then), without_outputs(now))) return std::nullopt;
  ComparableScene before = comparable_scene(parse_as_run(then));
  ComparableScene after = comparable_scene(parse_as_run(now));
  for (ComparableScene* each : {&before, &after}) forget_same_laws(each->document, before, after);
  return describe_difference(before.document, after.document);
}

std::optional<std::string> grain_shape_in(std::string_view as_run, const std::string& table) {
  Value document = parse_as_run(as_run);
  Value* value = &document;
  for (const std::string_view key : Words{"grains", table, "shape"}) {
    if (value != nullptr) value = value->find(key);
  }
  if (value == nullptr || is_one_sphere(*value)) return std::nullopt;
  return write_inline(*value);
}

}  // namespace scree
