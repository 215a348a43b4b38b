#include "src/scene/scene.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/failure.hpp"
#include "src/scene/scale_hint.hpp"
#include "src/scene/tables/tables.hpp"
#include "src/scene/text_file.hpp"
#include "src/scene/unused_parameters.hpp"

namespace scree {

struct Scene::Text {
  Value document;  ///< with the overrides and the defaults
};

namespace {

void read_tables(Value& document, Scene& scene) {
  Register all;
  Scope scope{.all = &all, .keeps_defaults = true};
  const Table top(Field(document, "", scope),
                  {"parameters", "time", "world", "solver", "material", "pair", "body", "grains",
                   "sink", "probe", "field", "start", "output", "parallel", "joint"});

  // Any formula may refer to a series, so the names come first.
  const auto declare = [&](const char* key, std::size_t most, Names& names) {
    std::vector<Field> tables = Table::named_entries_of(top.get(key), most);
    for (const Field& table : tables) names.add(table.key());
    return tables;
  };
  const auto grains = declare("grains", limits::grains_tables, all.grains);
  const auto bodies = declare("body", limits::bodies, all.bodies);
  const auto joints = declare("joint", limits::joints, all.joints);
  const auto sinks = declare("sink", limits::regions, all.sinks);
  const auto probes = declare("probe", limits::regions, all.probes);
  for (const Field& body : bodies) {
    if (all.grains.find(body.key())) {
      body.refuse(fmt::format("has the same name as grains.{}; rename one", body.key()));
    }
    declare_collision_group(body);
  }

  read_parameters(top.get("parameters"), scope);
  read_time(top.require("time", "a [time] table with step and end"), scene);
  read_world(top.get("world"), scene);
  read_start(top.get("start"), scene);
  read_materials(top.get("material"), top.get("pair"), scene);
  for (const Field& table : grains) scene.grains.push_back(read_grains(table, scene));
  for (const Field& table : bodies) scene.bodies.push_back(read_body(table, table.key(), scene));
  for (const Field& table : joints) scene.joints.push_back(read_joint(table, table.key(), scene));
  read_solver(top.get("solver"), scene);
  for (const Field& table : sinks) scene.sinks.push_back(read_sink(table, scene));
  for (const Field& table : probes) scene.probes.push_back(read_probe(table, scene));
  for (const Field& table : Table::named_entries_of(top.get("field"), limits::regions)) {
    scene.fields.push_back(read_field(table, scene));
  }
  read_output(top.get("output"), scene);
  read_parallel(top.get("parallel"), scene);
  scene.formulas_read_probes = all.has_read_probes;
}

std::vector<std::string> parameter_names(Value& document) {
  std::vector<std::string> names;
  if (const Value* parameters = document.find("parameters")) {
    for (const Value& parameter : parameters->items) names.push_back(parameter.key);
  }
  return names;
}

/// An override of a parameter that the file neither has nor reads would change nothing.
void refuse_misspelt_parameters(Value& document, const std::vector<std::string>& of_the_file) {
  for (const std::string& name : unused_parameters(document)) {
    if (std::ranges::count(of_the_file, name) > 0) continue;
    const Words known(of_the_file.begin(), of_the_file.end());
    throw InputError(document.find("parameters")->find(name)->place,
                     fmt::format("the scene has no parameter {}{}", cite(name),
                                 known.empty() ? "" : "; " + suggest(name, known, "parameters")));
  }
}

void forget_folder(Value* path) {
  if (path == nullptr) return;
  const auto whole = std::filesystem::path(std::get<std::string>(path->content)).lexically_normal();
  path->content = (whole.has_filename() ? whole : whole.parent_path()).filename().string();
}

void find_shapes_from_files(Value& value, std::vector<Value*>& shapes) {
  if (value.is<Value::Table>() && value.find("file") != nullptr) shapes.push_back(&value);
  if (!value.is<Value::List>()) return;
  for (Value& item : value.items) find_shapes_from_files(item, shapes);
}

/// Reads a scene as run for the defaults that it lacks. Its files may have moved since, so simple
/// shapes stand in for theirs meanwhile.
Scene read_without_files(Value& document) {
  std::vector<Value*> shapes;
  for (Value& tables : document.items) {
    if (tables.key != "grains" && tables.key != "body") continue;
    for (Value& table : tables.items) {
      if (Value* shape = table.find("shape")) find_shapes_from_files(*shape, shapes);
    }
  }
  std::vector<std::list<Value>> keys;
  for (Value* shape : shapes) {
    const Value* type = shape->find("type");
    const bool is_mesh = type != nullptr && write_inline(*type) == R"("mesh")";
    keys.push_back(std::move(shape->items));
    shape->items =
        parse_document(is_mesh ? "type = 'plane'" : "type = 'box'\nsize = [1, 1, 1]", "scene.toml")
            .items;
  }
  Scene scene{.file = "scene.toml"};
  read_tables(document, scene);
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    shapes[i]->items = std::move(keys[i]);
    forget_folder(shapes[i]->find("file"));
  }
  return scene;
}

}  // namespace

std::vector<std::filesystem::path> Scene::input_files() const {
  std::vector<std::filesystem::path> inputs{file};
  for (const GrainsTable& table : grains) {
    if (const auto* source = std::get_if<GrainFile>(&table.source)) inputs.push_back(source->path);
  }
  inputs.insert(inputs.end(), shape_files.begin(), shape_files.end());
  return inputs;
}

Scene parse_scene(std::string_view text, const std::filesystem::path& file,
                  const std::vector<std::string>& overrides) {
  Value document = parse_document(text, file.string());
  const std::vector<std::string> parameters = parameter_names(document);
  for (const std::string& assignment : overrides) apply_override(document, assignment);
  Scene scene{.file = file};
  read_tables(document, scene);
  refuse_misspelt_parameters(document, parameters);
  hint_at_scales(scene);
  scene.text = std::make_shared<Scene::Text>(Scene::Text{std::move(document)});
  return scene;
}

Scene read_scene(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  TextFile source(file, file.string());
  std::string text;
  while (text.size() <= limits::scene_bytes && source.read_more(text)) {
  }
  return parse_scene(text, file, overrides);
}

std::string scene_as_run(const Scene& scene, const SolverSettings& solver) {
  Value document = scene.text->document;
  Value& table = *document.find("solver");
  table.set("tolerance", {solver.tolerance});
  table.set("margin", {solver.margin});
  return write_document(document);
}

std::optional<std::string> first_difference(std::string_view then, std::string_view now) {
  // Both are read anew, so that a scene of an older version gains the defaults of newer keys.
  const auto moving_parts = [](std::string_view text) {
    Value document = parse_document(text, "scene.toml");
    apply_override(document, "time.until=false");
    const Scene scene = read_without_files(document);
    for (const char* table : {"output", "parallel", "field"}) document.erase(table);
    for (const char* kind : {"body", "joint"}) {
      for (Value& table : document.find(kind)->items) table.erase("record");
    }
    if (!scene.formulas_read_probes) document.erase("probe");
    for (const char* key : {"end", "until"}) document.find("time")->erase(key);
    for (const std::string& name : unused_parameters(document)) {
      document.find("parameters")->erase(name);
    }
    for (Value& grains : document.find("grains")->items) forget_folder(grains.find("file"));
    forget_folder(document.find("start")->find("from"));
    // The solver's defaults follow from the rest, so a difference there should be named first.
    Value solver = *document.find("solver");
    document.erase("solver");
    document.set("solver", std::move(solver));
    return document;
  };
  return describe_difference(moving_parts(then), moving_parts(now));
}

std::optional<std::string> grain_shape_in(std::string_view as_run, const std::string& table) {
  Value document = parse_document(as_run, "scene.toml");
  Value* value = &document;
  for (const std::string_view key : Words{"grains", table, "shape"}) {
    if (value != nullptr) value = value->find(key);
  }
  if (value == nullptr || is_one_sphere(*value)) return std::nullopt;
  return write_inline(*value);
}

}  // namespace scree
