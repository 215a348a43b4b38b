// Colours: sRGB as users write them, and linear RGB for lighting.
#pragma once

#include <optional>
#include <vector>

#include "src/scene/document/field.hpp"

namespace scree::render {

/// Linear RGB: red, green and blue in proportion to the light's power.
using Rgb = Vec3f;

inline constexpr Rgb white{1, 1, 1};

/// Converts an sRGB colour, given as 0xRRGGBB, to linear RGB.
Rgb from_hex(std::uint32_t hex);
/// Converts one linear channel to sRGB, from 0 to 255.
float encoded(float channel);

inline float luminance(const Rgb& colour) { return dot(colour, Rgb{0.2126F, 0.7152F, 0.0722F}); }
inline Rgb mix(const Rgb& a, const Rgb& b, float share) { return a + (b - a) * share; }

/// Colours at equal steps from 0 to 1.
struct ColourMap {
  std::vector<Rgb> stops;

  [[nodiscard]] Rgb at(double place) const;
};

/// Reads "#rrggbb", "#rgb", a name, or [r, g, b] in sRGB from 0 to 1.
Rgb read_colour(const Field& field);
/// Reads the name of a colour map, or a list of colours.
ColourMap read_colour_map(const Field& field);

/// A colour from a palette of eight that are easy to tell apart. The palette repeats.
Rgb distinct_colour(std::size_t number);
/// The usual colour of a material with a known name, such as "brick".
std::optional<Rgb> natural_colour(std::string_view material);

}  // namespace scree::render
