#include "src/scene/csv/header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "kernels/math/scalar.hpp"
#include "src/scene/csv/cells.hpp"

namespace scree::csv {
namespace {

constexpr std::array<std::string_view, quantity_count> quantity_names{
    "x", "y", "z", "r", "vx", "vy", "vz", "wx", "wy", "wz", "qw", "qx", "qy", "qz", "id", "group"};

/// Other names for the quantities, most of them LAMMPS's.
constexpr std::array<std::pair<std::string_view, std::string_view>, 12> synonyms{{{"radius", "r"},
                                                                                  {"diameter", "r"},
                                                                                  {"omegax", "wx"},
                                                                                  {"omegay", "wy"},
                                                                                  {"omegaz", "wz"},
                                                                                  {"quatw", "qw"},
                                                                                  {"quati", "qx"},
                                                                                  {"quatj", "qy"},
                                                                                  {"quatk", "qz"},
                                                                                  {"xu", "x"},
                                                                                  {"yu", "y"},
                                                                                  {"zu", "z"}}};

struct Unit {
  std::string_view name;
  double in_one_si_unit;
};

// The micro sign, the Greek mu, and the micro sign of Windows-1252.
constexpr std::array length_units{Unit{"m", 1},      Unit{"cm", 1e2},      Unit{"mm", 1e3},
                                  Unit{"um", 1e6},   Unit{"\u00B5m", 1e6}, Unit{"\u03BCm", 1e6},
                                  Unit{"\xB5m", 1e6}};
constexpr std::array spin_units{Unit{"rad/s", 1}, Unit{"1/s", 1}, Unit{"deg/s", 180 / pi},
                                Unit{"rpm", 30 / pi}};
constexpr std::array no_units{Unit{"-", 1}, Unit{"1", 1}};

template <class Units>
std::optional<double> find_unit(const Units& units, std::string_view name) {
  const auto* found = std::ranges::find(units, name, &Unit::name);
  return found == units.end() ? std::nullopt : std::optional(found->in_one_si_unit);
}

std::optional<double> divisor_of(Quantity quantity, std::string_view unit) {
  if (unit.empty()) return 1.0;
  if (quantity <= r) return find_unit(length_units, unit);
  if (quantity > wz) return find_unit(no_units, unit);
  if (quantity > vz) return find_unit(spin_units, unit);
  if (!unit.ends_with("/s")) return std::nullopt;
  return find_unit(length_units, unit.substr(0, unit.size() - 2));
}

struct Title {
  std::string name;
  std::string unit;
};

/// Splits a title into name and unit. It accepts "x [mm]", "x (mm)", "x/mm", "x in mm", "x_mm", "vx
/// mm/s" and "vx_mm_s".
Title read_title(std::string_view cell) {
  std::string lowered = lower_case(cell);
  for (const std::string_view per_second : {"_per_s", " per s", "_s", " s"}) {
    if (!lowered.ends_with(per_second)) continue;
    const std::string speed = lowered.substr(0, lowered.size() - per_second.size()) + "/s";
    const std::string_view unit = std::string_view(speed).substr(speed.find_last_of("_ ") + 1);
    if (divisor_of(vx, unit) || divisor_of(wx, unit)) lowered = speed;
  }
  const std::string_view text = lowered;
  std::size_t split_at = std::min(text.find_first_of("[("), text.find(" in "));
  if (const std::size_t last = text.find_last_of("_ ");
      split_at == std::string_view::npos && last != std::string_view::npos) {
    const std::string_view suffix = text.substr(last + 1);
    if (divisor_of(x, suffix) || divisor_of(vx, suffix) || divisor_of(wx, suffix)) split_at = last;
  }
  if (split_at == std::string_view::npos) split_at = std::min(text.find('/'), text.size());

  Title title{std::string(text.substr(0, split_at)), std::string(text.substr(split_at))};
  if (title.unit.starts_with(" in ")) title.unit.erase(0, 4);
  if (title.unit.starts_with('/')) title.unit.erase(0, 1);
  std::erase_if(title.name,
                [](char letter) { return letter == '_' || letter == ' ' || letter == '/'; });
  std::erase_if(title.unit, [](char letter) {
    return std::string_view("[]()_ ").find(letter) != std::string_view::npos;
  });
  return title;
}

void add_column(Header& header, std::size_t cell, const std::string& written) {
  const Title title = read_title(written);
  const bool is_diameter = title.name == "diameter";
  std::string_view name = title.name;
  for (const auto& [synonym, meaning] : synonyms) name = name == synonym ? meaning : name;
  const auto* found = std::ranges::find(quantity_names, name);
  if (found == quantity_names.end()) {
    if (!written.empty()) header.unused.push_back(written);
    return;
  }

  const auto quantity = static_cast<Quantity>(found - quantity_names.begin());
  const std::optional<double> divisor = divisor_of(quantity, title.unit);
  std::optional<Column>& column = header.columns[quantity];
  if (column) {
    header.mistake = fmt::format("the columns {} and {} both give {}; keep one",
                                 cite(column->title), cite(written), name);
  } else if (!divisor) {
    header.mistake = fmt::format(
        "the column {} has an unknown unit; lengths may be in m, cm, mm "
        "or um, speeds in those per s, and spins in rad/s, deg/s or rpm",
        cite(written));
  }
  column = Column{cell, written, title.unit, divisor.value_or(1) * (is_diameter ? 2 : 1)};
}

/// Uses LAMMPS's `type` column as the group, if there is no `group` column.
void take_type_as_group(Header& header, const std::vector<std::string>& titles) {
  const auto type = std::ranges::find(titles, "type", lower_case);
  if (header.columns[group] || type == titles.end()) return;
  header.columns[group] = Column{static_cast<std::size_t>(type - titles.begin()), *type};
  std::erase(header.unused, *type);
}

void check_vector(Header& header, Quantity first, Quantity last) {
  std::optional<std::size_t> given;
  std::optional<std::size_t> missing;
  for (std::size_t quantity = first; quantity <= last; ++quantity) {
    (header.columns[quantity] ? given : missing) = quantity;
  }
  if (given && missing) {
    header.mistake = fmt::format("the header has {} but no {}{}", quantity_names[*given],
                                 quantity_names[*missing],
                                 last == r ? "; it needs x, y, z, and r, radius or diameter"
                                           : "; give all of a vector's components, or none");
  }
}

/// Rejects a mix of columns with a scaled unit and with none: in "x,y,z,r [mm]" the unit may be
/// meant for all four.
void check_units(Header& header) {
  const Column* bare = nullptr;
  const Column* scaled = nullptr;
  for (std::size_t quantity = x; quantity <= vz; ++quantity) {
    const std::optional<Column>& column = header.columns[quantity];
    if (!column) continue;
    if (column->unit.empty()) {
      bare = &*column;
    } else if (column->unit != "m" && column->unit != "m/s") {
      scaled = &*column;
    }
  }
  if (bare != nullptr && scaled != nullptr && header.mistake.empty()) {
    header.mistake = fmt::format("the column {} has a unit but {} has none; give each its unit",
                                 cite(scaled->title), cite(bare->title));
  }
}

std::vector<std::string> split_titles(std::string_view line, char separator) {
  Words cells;
  split(line, separator, cells);
  std::vector<std::string> titles;
  for (const std::string_view cell : cells) {
    const bool is_unit =
        cell.find_first_of("[(") == 0 || (!cell.empty() && divisor_of(x, cell) && cell != "m");
    if (separator == blanks && is_unit && !titles.empty()) {
      titles.back().append(" ").append(cell);
    } else {
      titles.emplace_back(cell);
    }
  }
  return titles;
}

Header read_header_with(std::string_view line, char separator, bool needs_radius) {
  const std::vector<std::string> titles = split_titles(line, separator);
  Header header{.separator = separator, .cells = titles.size(), .needs_radius = needs_radius};
  for (std::size_t cell = 0; cell < titles.size(); ++cell) {
    if (!titles[cell].empty()) header.named_cells = cell + 1;
    add_column(header, cell, titles[cell]);
  }
  take_type_as_group(header, titles);
  check_units(header);
  check_vector(header, qw, qz);
  check_vector(header, wx, wz);
  check_vector(header, vx, vz);
  check_vector(header, x, needs_radius ? r : z);
  return header;
}

}  // namespace

int Header::essentials() const {
  if (!needs_radius && columns[x] && columns[y] && columns[z]) return r + 1;
  return static_cast<int>(std::count_if(columns.begin(), columns.begin() + r + 1,
                                        [](const auto& column) { return column.has_value(); }));
}

Header read_header(std::string_view line, bool needs_radius) {
  Header best;
  for (const char separator : {',', ';', '\t', '|', blanks}) {
    Header header = read_header_with(line, separator, needs_radius);
    if (header.essentials() > best.essentials()) best = std::move(header);
  }
  return best;
}

}  // namespace scree::csv
