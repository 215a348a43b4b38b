// Makes a URDF file into an ordinary assembly, so that nothing after this knows of URDF.
#pragma once

#include <filesystem>

#include "src/scene/document/field.hpp"

namespace scree::urdf {

/// By its extension.
bool is_robot_file(const std::filesystem::path& path);

/// The tables of the robot that `text` describes, as `include` wants it. The keys that only a robot
/// has are used up, and leave `include`. Its paths are relative to `folder`. Throws InputError.
Value assembly_of(std::string_view text, const std::filesystem::path& file, const Field& include,
                  const std::filesystem::path& folder);

/// For an include whose assembly is there already.
void refuse_robot_keys(const Field& include, const std::string& assembly);

}  // namespace scree::urdf
