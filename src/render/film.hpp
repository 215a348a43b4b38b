// Joins pictures into a film, with ffmpeg.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace scree::render {

struct FilmOrder {
  std::filesystem::path folder;
  std::string name;
  std::vector<std::string> pictures;  ///< in that folder, with plain names
  double rate = 0;                    ///< pictures a second
  std::uint64_t stamp = 0;            ///< of them all
};

enum class FilmOutcome : std::uint8_t { made, was_done, no_ffmpeg };

/// Whether `make_film` wrote it.
bool is_own_film(const std::filesystem::path& film);

/// Throws a RunError with ffmpeg's last words if that fails. An earlier film then stays.
FilmOutcome make_film(const FilmOrder& order);

}  // namespace scree::render
