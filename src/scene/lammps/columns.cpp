#include "src/scene/lammps/columns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/scene/csv/cells.hpp"

namespace scree::lammps {
namespace {

/// Maps the columns `names` to the quantities from `first` on. If any is missing, it maps none and
/// returns false. Of columns with the same title the first counts: LIGGGHTS's examples dump `type`
/// twice.
bool take(csv::Header& header, const Words& titles, csv::Quantity first, const Words& names,
          double divisor = 1) {
  const auto cell_of = [&](std::string_view name) {
    return static_cast<std::size_t>(std::ranges::find(titles, name) - titles.begin());
  };
  if (std::ranges::any_of(names, [&](auto name) { return cell_of(name) == titles.size(); })) {
    return false;
  }
  for (std::size_t at = 0; at < names.size(); ++at) {
    header.columns[first + at] = csv::Column{
        .cell = cell_of(names[at]), .title = std::string(names[at]), .divisor = divisor};
  }
  return true;
}

void take_all_or_none(csv::Header& header, const Words& titles, csv::Quantity first,
                      const Words& names, double divisor = 1) {
  const auto given = std::ranges::find_first_of(names, titles);
  if (take(header, titles, first, names, divisor) || given == names.end()) return;
  const auto missing = std::ranges::find_if(
      names, [&](std::string_view name) { return std::ranges::count(titles, name) == 0; });
  header.mistake =
      fmt::format("there is a column {} but no {}; give all of a vector's components, or none",
                  *given, *missing);
}

}  // namespace

Columns find_columns(const Words& titles, const Units& units, bool wants_labels) {
  csv::Header header{.separator = csv::blanks, .cells = titles.size()};
  take(header, titles, csv::id, {"id"});
  take(header, titles, csv::group, {"type"});
  if (wants_labels) take(header, titles, csv::group, {"typelabel"});
  take_all_or_none(header, titles, csv::wx, {"omegax", "omegay", "omegaz"}, units.spin);
  take_all_or_none(header, titles, csv::vx, {"vx", "vy", "vz"}, units.speed);
  if (!take(header, titles, csv::qw, {"qw", "qx", "qy", "qz"}))
    take_all_or_none(header, titles, csv::qw, {"quatw", "quati", "quatj", "quatk"});
  if (!take(header, titles, csv::r, {"radius"}, units.length)) {
    take(header, titles, csv::r, {"diameter"}, 2 * units.length);
  }

  // Prefer wrapped coordinates to unwrapped ones (u), and unscaled to scaled ones (s).
  for (const std::string suffix : {"", "s", "u", "su"}) {
    const bool are_scaled = suffix.starts_with('s');
    if (take(header, titles, csv::x, {"x" + suffix, "y" + suffix, "z" + suffix},
             are_scaled ? 1 : units.length)) {
      return {header, are_scaled};
    }
  }
  return {header};
}

}  // namespace scree::lammps
