// Opens the text files among a run's results.
#pragma once

#include <filesystem>
#include <string>

#include "src/scene/text_file.hpp"

namespace scree {

// Both throw InputError.
TextFile open_result(const std::filesystem::path& file);
std::string read_result(const std::filesystem::path& file);

/// False also if that cannot be found out.
bool is_there(const std::filesystem::path& path);

}  // namespace scree
