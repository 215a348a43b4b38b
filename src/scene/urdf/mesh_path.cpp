#include "src/scene/urdf/mesh_path.hpp"

#include <fmt/format.h>

namespace scree::urdf {
namespace {

constexpr std::string_view package_scheme = "package://";
constexpr std::string_view file_scheme = "file://";

/// Resolves a package:// name. A package that is not in the include's `packages` is sought as a
/// folder of that name, in the URDF's folder and those above it. A name without a package is a file
/// beside the URDF.
std::filesystem::path path_in_package(const std::string& filename, const std::string& place,
                                      const Settings& settings) {
  const std::string path = filename.substr(package_scheme.size());
  if (path.find('/') == std::string::npos) return settings.robot_folder / path;
  const std::string package = path.substr(0, path.find('/'));
  const std::filesystem::path within =
      std::filesystem::path(path.substr(package.size())).relative_path();
  if (settings.packages.contains(package)) return settings.packages.at(package) / within;
  std::error_code is_missing;
  // The fallback, which its reader will report missing.
  std::optional<std::filesystem::path> nearest;
  for (auto folder = std::filesystem::weakly_canonical(
           std::filesystem::absolute(settings.robot_folder / "."), is_missing);
       ; folder = folder.parent_path()) {
    if (std::filesystem::exists(folder / package / within, is_missing))
      return folder / package / within;
    if (!nearest && std::filesystem::is_directory(folder / package, is_missing))
      nearest = folder / package / within;
    if (!folder.has_relative_path()) break;
  }
  if (nearest) return *nearest;
  throw InputError(place, fmt::format("the mesh \"{}\" is in no folder {} in or above the URDF's; "
                                      "give {} the key packages = {{ {} = \"FOLDER\" }}",
                                      filename, cite(package), settings.path, excerpt(package)));
}

}  // namespace

std::filesystem::path mesh_path(const std::string& filename, const std::string& place,
                                const Settings& settings) {
  const std::string format = lower_case(std::filesystem::path(filename).extension().string());
  if (format != ".stl" && format != ".obj") {
    throw InputError(place, fmt::format("the mesh \"{}\" is neither STL nor OBJ; convert it, or "
                                        "give its link another shape in [{}.link.NAME]",
                                        filename, settings.path));
  }
  if (filename.starts_with(package_scheme))
    return std::filesystem::absolute(path_in_package(filename, place, settings));
  const std::string path =
      filename.substr(filename.starts_with(file_scheme) ? file_scheme.size() : 0);
  if (path.find("://") != std::string::npos) {
    throw InputError(
        place,
        fmt::format("the mesh \"{}\" must be a path, or begin with package:// or file://", path));
  }
  return std::filesystem::absolute(settings.robot_folder / path);
}

}  // namespace scree::urdf
