// The header of a file of grains: which cell holds what, and in which unit.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace scree::csv {

/// What a column can hold. The components of a vector are consecutive.
enum Quantity : std::uint8_t { x, y, z, r, vx, vy, vz, wx, wy, wz, qw, qx, qy, qz, id, group };
inline constexpr std::size_t quantity_count = group + 1;

struct Column {
  std::size_t cell = 0;
  std::string title;  ///< as written
  std::string unit;   ///< as written, in lower case; may be empty
  /// A cell ÷ this is in SI units. Dividing by 1000 rounds once, where × 0.001 rounds twice.
  double divisor = 1;
};

struct Header {
  char separator = ',';
  std::size_t cells = 0;
  std::size_t named_cells = 0;  ///< `cells`, less the empty ones at the end
  std::array<std::optional<Column>, quantity_count> columns;
  std::vector<std::string> unused;  ///< the titles of the other columns
  std::string mistake;              ///< why the header is unusable; empty if it is valid
  bool needs_radius = true;

  /// How many of x, y, z and r the header has. If no radius is needed, x, y and z count as all
  /// four.
  [[nodiscard]] int essentials() const;
};

/// Reads any line as a header, with the separator that finds the most columns in it.
Header read_header(std::string_view line, bool needs_radius = true);

}  // namespace scree::csv
