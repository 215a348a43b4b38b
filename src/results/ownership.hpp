// Tells by their contents the files that Scree wrote from others that have the same names.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace scree {

/// For a file that has the name of a run's result. One that holds nothing counts as a run's, since
/// a kill or a loss of power can leave it so.
bool is_from_a_run(const std::filesystem::path& file);

/// Whether a TOML file is spelt exactly as Scree spells it, and has this key, which Scree always
/// fills in. A comment or another layout shows that a person has written or edited it.
bool is_generated_toml(const std::filesystem::path& file, std::string_view table,
                       std::string_view key);

/// The `status` in the folder's summary.json, if a run has written one.
std::optional<std::string> status_of_run_in(const std::filesystem::path& folder);

bool has_text(const std::filesystem::path& file, std::string_view text);

/// For a command whose --out names one file. Throws InputError if that file holds anything.
void refuse_to_replace(const std::filesystem::path& file);

}  // namespace scree
