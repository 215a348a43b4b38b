#include "src/render/look/colours.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <span>

namespace scree::render {
namespace {

struct NamedColour {
  std::string_view name;
  std::uint32_t hex;
};

constexpr std::array<NamedColour, 11> plain_colours{{{"blue", 0x4f8fcb},
                                                     {"orange", 0xf08a34},
                                                     {"green", 0x54a97c},
                                                     {"red", 0xd2493f},
                                                     {"yellow", 0xf0c53f},
                                                     {"purple", 0x9676bd},
                                                     {"teal", 0x4cbcc4},
                                                     {"brown", 0x96694c},
                                                     {"grey", 0x9aa0a8},
                                                     {"white", 0xffffff},
                                                     {"black", 0x000000}}};

constexpr std::array<NamedColour, 9> material_colours{{{"brick", 0xc4664a},
                                                       {"card", 0xd0a46e},
                                                       {"graphite", 0x62666e},
                                                       {"gravel", 0xbcb2a2},
                                                       {"rubber", 0x3c3e42},
                                                       {"sand", 0xe6c58c},
                                                       {"soil", 0xc0a07a},
                                                       {"stone", 0xc2b5a0},
                                                       {"wood", 0xe2c596}}};

// Nine samples of each: viridis, inferno and plasma by Smith and van der Walt, cividis by Nuñez,
// Anderton and Renslow, and coolwarm by Moreland.
const Words map_names{"viridis", "inferno", "plasma", "cividis", "coolwarm"};
constexpr std::array<std::array<std::uint32_t, 9>, 5> map_stops{{
    {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725},
    {0x000004, 0x210c4a, 0x57106e, 0x8a226a, 0xbc3754, 0xe45a31, 0xf98e09, 0xf9cb35, 0xfcffa4},
    {0x0d0887, 0x4c02a1, 0x7e03a8, 0xaa2395, 0xcc4778, 0xe66c5c, 0xf89540, 0xfdc527, 0xf0f921},
    {0x00224e, 0x1a386f, 0x434e6c, 0x61656f, 0x7d7c78, 0x9b9476, 0xbcae6c, 0xdec958, 0xfee838},
    {0x3b4cc0, 0x6282ea, 0x8db0fe, 0xb9d0f9, 0xdddcdc, 0xf5c4ac, 0xf4987a, 0xdd5f4b, 0xb40426},
}};

float decoded(double srgb) {
  return static_cast<float>(srgb <= 0.04045 ? srgb / 12.92 : std::pow((srgb + 0.055) / 1.055, 2.4));
}

std::optional<Rgb> colour_called(std::string_view name, std::span<const NamedColour> colours) {
  const auto found = std::ranges::find(colours, name, &NamedColour::name);
  return found == colours.end() ? std::nullopt : std::optional(from_hex(found->hex));
}

std::optional<Rgb> parse_hex(std::string_view text) {
  if (!text.starts_with('#') || (text.size() != 4 && text.size() != 7)) return std::nullopt;
  std::string digits;
  for (const char digit : text.substr(1)) digits.append(text.size() == 4 ? 2 : 1, digit);
  std::uint32_t hex = 0;
  const char* end = digits.data() + digits.size();
  if (std::from_chars(digits.data(), end, hex, 16).ptr != end) return std::nullopt;
  return from_hex(hex);
}

}  // namespace

Rgb from_hex(std::uint32_t hex) {
  const auto channel = [&](unsigned shift) { return decoded((hex >> shift & 0xFFU) / 255.0); };
  return {channel(16), channel(8), channel(0)};
}

float encoded(float channel) {
  const float lit = clamp(channel, 0.0F, 1.0F);
  return 255 * (lit <= 0.0031308F ? 12.92F * lit : 1.055F * std::pow(lit, 1 / 2.4F) - 0.055F);
}

Rgb ColourMap::at(double place) const {
  const double steps = clamp(place, 0.0, 1.0) * static_cast<double>(stops.size() - 1);
  const std::size_t below = min(static_cast<std::size_t>(steps), stops.size() - 2);
  // Interpolating the square roots (gamma 2) makes equal steps look nearly equal.
  const auto roots = [](const Rgb& c) { return Rgb{root(c.x), root(c.y), root(c.z)}; };
  const Rgb between = mix(roots(stops[below]), roots(stops[below + 1]),
                          static_cast<float>(steps - static_cast<double>(below)));
  return scale(between, between);
}

Rgb read_colour(const Field& field) {
  constexpr std::string_view forms = R"(a colour, such as "#e0a030", "blue" or [0.9, 0.6, 0.2])";
  if (field.value().is<Value::List>() && field.value().items.size() == 3) {
    const Vec3d srgb = field.vector({0, 1, ""});
    return {decoded(srgb.x), decoded(srgb.y), decoded(srgb.z)};
  }
  if (!field.value().is<std::string>()) field.refuse_type(forms);
  const std::string text = lower_case(trimmed(field.text()));
  if (const auto colour = parse_hex(text)) return *colour;
  if (const auto colour = colour_called(text == "gray" ? "grey" : text, plain_colours))
    return *colour;
  Words names;
  for (const NamedColour& colour : plain_colours) names.push_back(colour.name);
  field.refuse(fmt::format("must be {}, not {}; {}", forms, cite(field.text()),
                           suggest(text, names, "names")));
}

ColourMap read_colour_map(const Field& field) {
  ColourMap map;
  if (field.value().is<Value::List>()) {
    for (const Field& stop : field.list()) map.stops.push_back(read_colour(stop));
    if (map.stops.size() < 2) field.refuse("needs two colours or more");
  } else {
    for (const std::uint32_t hex : map_stops.at(field.choice(map_names)))
      map.stops.push_back(from_hex(hex));
  }
  return map;
}

Rgb distinct_colour(std::size_t number) { return from_hex(plain_colours.at(number % 8).hex); }

std::optional<Rgb> natural_colour(std::string_view material) {
  // The materials of an included file carry its prefix.
  return colour_called(lower_case(material.substr(material.rfind('_') + 1)), material_colours);
}

}  // namespace scree::render
