// Gathers the files that a scene includes into its own document, as `[assembly.NAME]` tables. So
// each is parsed once, and the scene as run holds all of them.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "src/scene/document/value.hpp"

namespace scree {

/// The files of the assemblies, by NAME. One that is written in the scene itself has none.
using AssemblyFiles = std::map<std::string, std::filesystem::path>;

/// Loads the included files, and replaces the `file` key of each include and chain by an `assembly`
/// key. Refuses unknown assemblies and cycles.
void gather_assemblies(Value& document, const std::filesystem::path& scene_file,
                       AssemblyFiles& files);

/// Reads a scene file. It stops soon after `limits::scene_bytes`, and the parser then refuses the
/// text.
std::string read_scene_text(const std::filesystem::path& file, const std::string& place);

}  // namespace scree
