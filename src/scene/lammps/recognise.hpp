// Tells LAMMPS's files from others by their first lines, since their names follow no rule.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace scree::lammps {

enum class Format : std::uint8_t { data, dump };

/// Empty if it is not a LAMMPS file. Throws InputError: with `place` if the file cannot be opened.
std::optional<Format> recognise(const std::filesystem::path& path, const std::string& place);

}  // namespace scree::lammps
