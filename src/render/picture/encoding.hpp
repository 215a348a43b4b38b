// Pictures as files. A PNG file carries a stamp, which says what it was drawn from.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "src/render/picture/canvas.hpp"

namespace scree::render {

std::string stamp_text(std::uint64_t stamp);

std::string png_of(const Canvas& canvas, std::uint64_t stamp);
std::string jpeg_of(const Canvas& canvas);

/// Whether `png_of` made the file, even if it has been cut short.
bool is_own_picture(const std::filesystem::path& png);

/// Empty if the file is missing, cut short, or not made by `png_of`.
std::optional<std::uint64_t> stamp_of(const std::filesystem::path& png);

}  // namespace scree::render
