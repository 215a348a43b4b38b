#include "src/render/picture/canvas.hpp"

#include <stb_truetype.h>

#include <bit>

namespace scree {
std::string_view label_font();  // made by scree_embed
}

namespace scree::render {
namespace {

const stbtt_fontinfo& font() {
  static const stbtt_fontinfo info = [] {
    stbtt_fontinfo read{};
    stbtt_InitFont(&read, reinterpret_cast<const unsigned char*>(label_font().data()), 0);
    return read;
  }();
  return info;
}

/// Control characters become spaces.
std::vector<int> code_points(std::string_view text) {
  std::vector<int> codes;
  for (const unsigned char byte : text) {
    const int ones = std::countl_one(byte);
    if (ones == 1 && !codes.empty()) {
      codes.back() = (codes.back() & 0x7FFF) << 6 | (byte & 0x3F);
    } else {
      codes.push_back(byte < ' ' ? ' ' : byte & 0x7F >> ones);
    }
  }
  return codes;
}

/// Calls `visit(code, left)` for each letter, and returns the width of them all.
template <class Visit>
double set_letters(std::string_view text, float scale, const Visit& visit) {
  double pen = 0;
  int before = 0;
  for (const int code : code_points(text)) {
    pen += scale * static_cast<float>(stbtt_GetCodepointKernAdvance(&font(), before, code));
    visit(code, pen);
    int advance = 0;
    stbtt_GetCodepointHMetrics(&font(), code, &advance, nullptr);
    pen += scale * static_cast<float>(advance);
    before = code;
  }
  return pen;
}

float scale_for(double size) {
  return stbtt_ScaleForPixelHeight(&font(), static_cast<float>(size));
}

void blend_into(Canvas& canvas, int x, int y, const Pixel& colour, float opacity) {
  if (x < 0 || y < 0 || x >= canvas.width || y >= canvas.height) return;
  Pixel& pixel = canvas.at(x, y);
  for (int i = 0; i < 3; ++i)
    pixel[i] += std::lround(opacity * static_cast<float>(colour[i] - pixel[i]));
}

}  // namespace

Pixel pixel_of(const Rgb& colour) {
  const auto byte = [](float channel) {
    return static_cast<std::uint8_t>(std::lround(encoded(channel)));
  };
  return {byte(colour.x), byte(colour.y), byte(colour.z)};
}

void Canvas::fill(const Rectangle& area, const Rgb& colour, float opacity) {
  const Pixel paint = pixel_of(colour);
  for (int y = max(area.top, 0); y < min(area.top + area.height, height); ++y) {
    for (int x = max(area.left, 0); x < min(area.left + area.width, width); ++x)
      blend_into(*this, x, y, paint, opacity);
  }
}

void Canvas::write(std::string_view text, double left, double middle, double size,
                   const Rgb& colour) {
  const Pixel ink = pixel_of(colour);
  const float scale = scale_for(size);
  const auto baseline = static_cast<int>(std::lround(middle + 0.31 * size));
  set_letters(text, scale, [&](int code, double offset) {
    const double pen = std::floor(left + offset);
    if (pen >= width) return;
    Rectangle box;
    unsigned char* cover = stbtt_GetCodepointBitmapSubpixel(
        &font(), scale, scale, static_cast<float>(left + offset - pen), 0, code, &box.width,
        &box.height, &box.left, &box.top);
    for (int i = 0; cover != nullptr && i < box.width * box.height; ++i) {
      blend_into(*this, static_cast<int>(pen) + box.left + i % box.width,
                 baseline + box.top + i / box.width, ink, static_cast<float>(cover[i]) / 255);
    }
    stbtt_FreeBitmap(cover, nullptr);
  });
}

double text_width(std::string_view text, double size) {
  return set_letters(text, scale_for(size), [](int /*code*/, double /*left*/) {});
}

}  // namespace scree::render
