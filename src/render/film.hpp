// Joins pictures into a film, with ffmpeg.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace scree::render {

struct FilmRequest {
  std::filesystem::path folder;
  std::string name;
  std::vector<std::string> pictures;  ///< in that folder, with plain names
  double rate = 0;                    ///< pictures a second
  std::uint64_t stamp = 0;            ///< a hash of the stamps of all the pictures
};

enum class FilmOutcome : std::uint8_t { made, was_done, no_ffmpeg };

/// Whether `make_film` wrote this file.
bool is_own_film(const std::filesystem::path& film);

/// If ffmpeg fails, this throws a RunError with its last line of errors, and keeps any earlier
/// film.
FilmOutcome make_film(const FilmRequest& request);

}  // namespace scree::render
