// Makes a URDF file into an ordinary assembly, so that nothing after this knows of URDF.
#pragma once

#include <filesystem>

#include "src/scene/document/field.hpp"

namespace scree::urdf {

/// Whether the file's extension is that of a URDF.
bool is_robot_file(const std::filesystem::path& path);

/// Converts the URDF in `text` to the tables of an assembly, with the settings of `include`. The
/// keys that only a robot has are then removed from `include`, whose paths are relative to
/// `folder`. Throws InputError.
Value assembly_of(std::string_view text, const std::filesystem::path& file, const Field& include,
                  const std::filesystem::path& folder);

/// Refuses robot-only keys in an include that names an existing assembly.
void refuse_robot_keys(const Field& include, const std::string& assembly);

}  // namespace scree::urdf
