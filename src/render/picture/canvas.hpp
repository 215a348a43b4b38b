// Pixels, and text and rectangles drawn on them.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "src/render/look/colours.hpp"

namespace scree::render {

/// Red, green and blue, in sRGB.
using Pixel = std::array<std::uint8_t, 3>;

Pixel pixel_of(const Rgb& colour);

/// In pixels from the top left corner.
struct Rectangle {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;
};

/// What is drawn beyond its edges is left out.
struct Canvas {
  Canvas(int wide, int high)
      : width(wide), height(high), pixels(static_cast<std::size_t>(wide) * high) {}

  Pixel& at(int x, int y) { return pixels[static_cast<std::size_t>(y) * width + x]; }
  void fill(const Rectangle& area, const Rgb& colour, float opacity = 1);
  /// One line of UTF-8, `size` pixels from the top of its letters to the bottom.
  void write(std::string_view text, double left, double middle, double size, const Rgb& colour);

  int width;
  int height;
  std::vector<Pixel> pixels;
};

double text_width(std::string_view text, double size);

}  // namespace scree::render
