#include "src/render/picture/canvas.hpp"

#include <ft2build.h>
#include FT_FREETYPE_H

#include <boost/nowide/convert.hpp>
#include <stdexcept>

namespace scree {
std::string_view label_font();  // made by scree_embed
}

namespace scree::render {
namespace {

/// The labels' font, with `size` pixels from the top of its letters to the bottom.
class Font {
 public:
  explicit Font(double size) {
    const std::string_view file = label_font();
    if (FT_Init_FreeType(&library_) != 0 ||
        FT_New_Memory_Face(library_, reinterpret_cast<const FT_Byte*>(file.data()),
                           static_cast<FT_Long>(file.size()), 0, &face_) != 0) {
      FT_Done_FreeType(library_);
      throw std::runtime_error("FreeType cannot load the font of the labels");
    }
    scale_ = size / (face_->ascender - face_->descender);
    FT_Set_Char_Size(face_, 0, std::lround(64 * scale_ * face_->units_per_EM), 72, 72);
  }
  ~Font() { FT_Done_FreeType(library_); }
  Font(const Font&) = delete;
  Font& operator=(const Font&) = delete;

  /// Calls `visit(glyph, left)` for each letter, and returns the width of them all. Control
  /// characters become spaces.
  template <class Visit>
  double lay_out(std::string_view text, const Visit& visit) {
    double pen = 0;
    FT_UInt before = 0;
    for (const wchar_t code : boost::nowide::widen(text.data(), text.size())) {
      const FT_UInt glyph = FT_Get_Char_Index(face_, std::max(code, L' '));
      FT_Vector kerning{};
      FT_Get_Kerning(face_, before, glyph, FT_KERNING_UNSCALED, &kerning);
      pen += scale_ * static_cast<double>(kerning.x);
      visit(glyph, pen);
      FT_Load_Glyph(face_, glyph, FT_LOAD_NO_SCALE);
      pen += scale_ * static_cast<double>(face_->glyph->metrics.horiAdvance);
      before = glyph;
    }
    return pen;
  }

  /// The glyph's coverage of each pixel, when it is moved right by a fraction of one.
  const FT_GlyphSlotRec& rasterise(FT_UInt glyph, double fraction) {
    FT_Vector shift{std::lround(64 * fraction), 0};
    FT_Set_Transform(face_, nullptr, &shift);
    FT_Load_Glyph(face_, glyph, FT_LOAD_RENDER | FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP);
    return *face_->glyph;
  }

 private:
  FT_Library library_ = nullptr;
  FT_Face face_ = nullptr;
  double scale_ = 0;  ///< pixels in a unit of the font
};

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
  const auto baseline = static_cast<int>(std::lround(middle + 0.31 * size));
  Font font(size);
  font.lay_out(text, [&](FT_UInt glyph, double offset) {
    const double pen = std::floor(left + offset);
    if (pen >= width) return;
    const FT_GlyphSlotRec& letter = font.rasterise(glyph, left + offset - pen);
    const FT_Bitmap& cover = letter.bitmap;
    for (int y = 0; y < static_cast<int>(cover.rows); ++y) {
      for (int x = 0; x < static_cast<int>(cover.width); ++x) {
        blend_into(*this, static_cast<int>(pen) + letter.bitmap_left + x,
                   baseline - letter.bitmap_top + y, ink,
                   static_cast<float>(cover.buffer[y * cover.pitch + x]) / 255);
      }
    }
  });
}

double text_width(std::string_view text, double size) {
  return Font(size).lay_out(text, [](FT_UInt /*glyph*/, double /*left*/) {});
}

}  // namespace scree::render
