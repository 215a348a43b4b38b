// Finds the file that the `filename` of a <mesh> means.
#pragma once

#include "src/scene/urdf/settings.hpp"

namespace scree::urdf {

/// An absolute path. Throws an InputError with `place`.
std::filesystem::path mesh_path(const std::string& filename, const std::string& place,
                                const Settings& settings);

}  // namespace scree::urdf
