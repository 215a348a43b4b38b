#include "src/scene/lammps/box.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace scree::lammps {
namespace {

using Row = std::array<double, 4>;

/// Numbers beyond the first `count` are 0.
Row read_row(Lines& lines, std::size_t count) {
  lines.next_known();
  const Words& words = lines.words();
  if (words.size() != count) {
    lines.refuse(fmt::format("this kind of BOX BOUNDS has three lines of {} numbers, not {}", count,
                             cite(lines.text())));
  }
  Row row{};
  for (std::size_t at = 0; at < count; ++at) row[at] = lines.number(words[at], "a box bound");
  return row;
}

}  // namespace

SimulationBox read_box(Lines& lines, const Item& item) {
  const bool is_general = item.title.starts_with("box bounds abc origin");
  const bool is_tilted = item.title.starts_with("box bounds xy xz yz");
  std::array<Row, 3> rows{};
  lines.go_to(item.body);
  for (Row& row : rows) row = read_row(lines, is_general ? 4 : is_tilted ? 3 : 2);
  const auto& [a, b, c] = rows;
  if (is_general) {
    return {{a[3], b[3], c[3]},
            {Vec3d{a[0], a[1], a[2]}, Vec3d{b[0], b[1], b[2]}, Vec3d{c[0], c[1], c[2]}}};
  }

  // For a triclinic box, the file has the bounds of the axis-aligned box around it.
  const double xy = a[2];
  const double xz = b[2];
  const double yz = c[2];
  const auto [left, right] = std::minmax({0.0, xy, xz, xy + xz});
  const Vec3d low{a[0] - left, b[0] - std::min(0.0, yz), c[0]};
  const Vec3d size = Vec3d{a[1] - right, b[1] - std::max(0.0, yz), c[1]} - low;
  return {low, {Vec3d{size.x, 0, 0}, Vec3d{xy, size.y, 0}, Vec3d{xz, yz, size.z}}};
}

}  // namespace scree::lammps
