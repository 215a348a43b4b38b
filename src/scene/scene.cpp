#include "src/scene/scene.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/failure.hpp"
#include "src/scene/defaults.hpp"
#include "src/scene/scale_hint.hpp"
#include "src/scene/tables/tables.hpp"
#include "src/scene/unused_parameters.hpp"

namespace scree {

struct Scene::Text {
  Value document;  ///< with the overrides, the defaults and the included files
  AssemblyFiles files;
};

namespace {

std::vector<std::string> keys_in(Value& document, const char* table) {
  std::vector<std::string> keys;
  if (const Value* found = document.find(table)) {
    for (const Value& item : found->items) keys.push_back(item.key);
  }
  return keys;
}

/// Refuses an override of a scene parameter that only an included file has, and names the keys that
/// would set it.
void refuse_hidden_parameter(const Value& parameter, Value& document) {
  for (const std::string& name : keys_in(document, "assembly")) {
    const std::vector<std::string> own =
        keys_in(*document.find("assembly")->find(name), "parameters");
    if (std::ranges::count(own, parameter.key) == 0) continue;
    throw InputError(
        parameter.place,
        fmt::format("the scene has no parameter {0}, but a file that it includes has; set "
                    "include.NAME.parameters.{1}, or assembly.{2}.parameters.{1}",
                    cite(parameter.key), parameter.key, name));
  }
}

/// Refuses an override of a parameter that the file neither defines nor reads, since it would
/// change nothing.
void refuse_misspelt_parameters(Value& document, const std::vector<std::string>& of_the_file,
                                const std::set<std::string>& read_by_copies) {
  for (const std::string& name : unused_parameters(document, &read_by_copies)) {
    if (std::ranges::count(of_the_file, name) > 0) continue;
    const Value& parameter = *document.find("parameters")->find(name);
    refuse_hidden_parameter(parameter, document);
    const Words known(of_the_file.begin(), of_the_file.end());
    throw InputError(parameter.place,
                     fmt::format("the scene has no parameter {}{}", cite(name),
                                 known.empty() ? "" : "; " + suggest(name, known, "parameters")));
  }
}

/// Refuses an override that adds an assembly or one of its parameters; it may only change them.
/// `known` is the `assembly` table before the override.
void refuse_misspelt_assembly(Value& assemblies, Value& known) {
  const auto refuse_new = [](const Value& entries, Value* old, const std::string& lack,
                             const char* plural) {
    Words names;
    if (old != nullptr) {
      for (const Value& entry : old->items) names.emplace_back(entry.key);
    }
    for (const Value& entry : entries.items) {
      if (std::ranges::count(names, entry.key) > 0) continue;
      throw InputError(entry.place, fmt::format("{} {}; {}", lack, cite(entry.key),
                                                suggest(entry.key, names, plural)));
    }
  };
  refuse_new(assemblies, &known, "the scene has no assembly", "assemblies");
  for (Value& assembly : assemblies.items) {
    const Value* parameters = assembly.find("parameters");
    if (parameters == nullptr) continue;
    refuse_new(*parameters, known.find(assembly.key)->find("parameters"),
               fmt::format("assembly.{} has no parameter", assembly.key), "parameters");
  }
}

/// Applies the overrides and loads the included files. Overrides of `assembly.*` come last, since
/// they change those files' tables.
AssemblyFiles override_and_gather(Value& document, const std::filesystem::path& file,
                                  const std::vector<std::string>& overrides) {
  const auto is_of_assembly = [](std::string_view text) {
    return trimmed(text).starts_with("assembly.");
  };
  for (const std::string& assignment : overrides) {
    if (!is_of_assembly(assignment)) apply_override(document, assignment);
  }
  AssemblyFiles files;
  gather_assemblies(document, file, files);
  for (const std::string& assignment : overrides) {
    if (!is_of_assembly(assignment)) continue;
    Value known = document.find("assembly") != nullptr ? *document.find("assembly") : Value{};
    apply_override(document, assignment);
    refuse_misspelt_assembly(*document.find("assembly"), known);
    gather_assemblies(document, file, files);
  }
  return files;
}

}  // namespace

std::vector<std::filesystem::path> Scene::input_files() const {
  std::vector<std::filesystem::path> inputs{file};
  for (const GrainsTable& table : grains) {
    if (const auto* source = std::get_if<GrainFile>(&table.source)) inputs.push_back(source->path);
  }
  inputs.insert(inputs.end(), shape_files.begin(), shape_files.end());
  inputs.insert(inputs.end(), included_files.begin(), included_files.end());
  if (fluid && fluid->field) inputs.push_back(fluid->file);
  return inputs;
}

std::vector<std::string> Scene::columns_by_table() const {
  Words names;
  for (const GrainsTable& table : grains) names.emplace_back(table.name);
  return table_columns(names);
}

Scene parse_scene(std::string_view text, const std::filesystem::path& file,
                  const std::vector<std::string>& overrides) {
  Value document = parse_document(text, file.string());
  const std::vector<std::string> parameters = keys_in(document, "parameters");
  const AssemblyFiles files = override_and_gather(document, file, overrides);
  Scene scene{.file = file};
  for (const auto& included : files) scene.included_files.push_back(included.second);
  const std::set<std::string> read_by_copies = read_tables(document, files, scene);
  refuse_misspelt_parameters(document, parameters, read_by_copies);
  hint_at_scales(scene);
  scene.text = std::make_shared<Scene::Text>(Scene::Text{std::move(document), files});
  return scene;
}

Scene read_scene(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  return parse_scene(read_scene_text(file, file.string()), file, overrides);
}

std::string scene_as_read(const Scene& scene) { return write_document(scene.text->document); }

std::string scene_as_run(const Scene& scene, const SolverSettings& solver) {
  Value document = scene.text->document;
  Value& table = *document.find("solver");
  // The default tolerance depends on the step, so it can be written only if the step is fixed.
  if (!scene.solver.chooses_sweeps && scene.step > 0) table.set("tolerance", {solver.tolerance});
  table.set("margin", {solver.margin});
  return write_document(document);
}

std::string scene_as_given(const Scene& scene) {
  Value document = scene.text->document;
  remove_defaults(document);
  return write_document(document);
}

Scene with_defaults_of(const Scene& scene, std::string_view as_run_then,
                       std::string_view given_then) {
  const auto text = std::make_shared<Scene::Text>(*scene.text);
  inherit_defaults(text->document, as_run_then, given_then);
  Scene inheriting{.file = scene.file, .included_files = scene.included_files};
  read_tables(text->document, text->files, inheriting);
  inheriting.text = text;
  return inheriting;
}

}  // namespace scree
