// Tells Scree's own files from other files of the same names, by their contents.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace scree {

/// Whether a run wrote this file, which has the name of a result. A file that is empty or starts
/// with only zeros counts as a run's, since a kill or a loss of power can leave it so.
bool is_from_a_run(const std::filesystem::path& file);

/// Whether a TOML file is formatted exactly as Scree formats it, and has this key, which Scree
/// always fills in. A comment or another layout shows that a person has written or edited it.
bool is_generated_toml(const std::filesystem::path& file, std::string_view table,
                       std::string_view key);

/// The `status` in the folder's summary.json, if a run has written one.
std::optional<std::string> status_of_run_in(const std::filesystem::path& folder);

bool has_text(const std::filesystem::path& file, std::string_view text);

/// Throws InputError if the file exists and is not empty. For commands whose --out names one file.
void refuse_to_replace(const std::filesystem::path& file);

}  // namespace scree
