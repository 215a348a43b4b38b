#include "src/scene/lammps/dump_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <span>

#include "kernels/failure.hpp"
#include "src/scene/csv/cells.hpp"
#include "src/scene/csv/grain_reader.hpp"
#include "src/scene/csv/group_filter.hpp"
#include "src/scene/lammps/box.hpp"
#include "src/scene/lammps/columns.hpp"

namespace scree::lammps {
namespace {

/// The first of the adjacent columns shapex, shapey and shapez; `titles.size()` if there are none.
std::size_t first_shape_cell(const Words& titles) {
  const Words three{"shapex", "shapey", "shapez"};
  return std::search(titles.begin(), titles.end(), three.begin(), three.end()) - titles.begin();
}

Words titles_of(const Snapshot& snapshot) {
  Words titles;
  csv::split(snapshot.atoms->title, csv::blanks, titles);
  titles.erase(titles.begin());
  return titles;
}

std::vector<std::string> unused_among(const Words& titles, const csv::Header& header) {
  // These repeat what other columns or the scene say.
  constexpr std::array<std::string_view, 12> redundant{"type",   "typelabel", "shapex", "shapey",
                                                       "shapez", "quatw",     "quati",  "quatj",
                                                       "quatk",  "ix",        "iy",     "iz"};
  std::vector<std::string> unused;
  for (const std::string_view title : titles) {
    const auto has_it = [&](const auto& column) { return column && column->title == title; };
    if (std::ranges::none_of(header.columns, has_it) && std::ranges::count(redundant, title) == 0)
      unused.emplace_back(title);
  }
  return unused;
}

/// Refuses a row whose three shape columns, from `shapex` on, do not all equal its diameter.
void require_sphere(Lines& lines, std::size_t shapex, double diameter) {
  for (const std::string_view cell : std::span(lines.words()).subspan(shapex, 3)) {
    const double size = std::strtod(std::string(cell).c_str(), nullptr);
    if (!(std::fabs(size - diameter) <= 1e-5 * diameter))
      lines.refuse("shapex, shapey and shapez show that this is no sphere; give the table a shape");
  }
}

Columns read_columns(const Snapshot& snapshot, const Words& titles, const Units& units,
                     const GrainFile& file, const std::string& place) {
  const bool is_label =
      file.group && file.group->find_first_not_of("0123456789") != std::string::npos;
  Columns columns = find_columns(titles, units, is_label);
  const auto lacks = [&](csv::Quantity quantity) { return !columns.header.columns[quantity]; };

  std::string mistake = columns.header.mistake;
  if (std::ranges::count(titles, "shapex") > 0 && first_shape_cell(titles) == titles.size()) {
    mistake =
        "the column shapex shows that these are not spheres, but shapey and shapez must follow";
  } else if (lacks(csv::x)) {
    mistake = "the dump has no positions; it needs x y z, xs ys zs, xu yu zu or xsu ysu zsu";
  } else if (lacks(csv::r)) {
    mistake =
        "the dump has no column radius or diameter; write one that has, as with "
        "\"dump 1 all custom 1000 FILE id type x y z radius\"";
  } else if (file.group && lacks(csv::group)) {
    mistake = fmt::format("the scene asks for the atom type {}, but there is no column \"type\"",
                          cite(*file.group));
  } else if (columns.are_scaled && !snapshot.box) {
    mistake = "the positions are fractions of the box, but there is no ITEM: BOX BOUNDS";
  }
  if (!mistake.empty()) throw InputError(place, mistake);
  return columns;
}

Vec3d unscaled(const Vec3d& fractions, const SimulationBox& box, const Units& units,
               const Lines& lines) {
  Vec3d point = box.point_at(fractions);
  for (int axis = 0; axis < 3; ++axis) {
    point[axis] /= units.length;
    if (!limits::component.holds(point[axis])) {
      lines.refuse(fmt::format("the box puts this atom at {} = {:g} m; the limit is ±{:g}",
                               "xyz"[axis], point[axis], limits::component.high));
    }
  }
  return point;
}

}  // namespace

std::vector<std::string> read_dump_file(const GrainFile& file, const std::string& place,
                                        const GrainVisitor& visit) {
  Lines lines(file.path, place);
  const Snapshot snapshot = find_snapshot(lines, file.timestep);
  const std::uint64_t header_line = snapshot.atoms->body.line;
  const std::string header_place = lines.file().place(header_line);
  const Units units = units_of(file.units, snapshot.units);
  const Words titles = titles_of(snapshot);
  const std::size_t shapex = first_shape_cell(titles);
  const auto [header, are_scaled] = read_columns(snapshot, titles, units, file, header_place);
  const SimulationBox box = are_scaled ? read_box(lines, *snapshot.box) : SimulationBox{};

  csv::GrainReader reader(header, lines.file(), file.keep_ids, {.zero_radius = point_particles});
  csv::GroupFilter filter(header.columns[csv::group], file.group, "atom type");
  lines.go_to(snapshot.atoms->body);
  for (std::uint64_t done = 0; done < snapshot.rows; ++done) {
    lines.next_known();
    const Words& cells = lines.words();
    if (cells.size() != header.cells) {
      lines.refuse(fmt::format("line {} names {} columns, but this row has {}", header_line,
                               header.cells, cells.size()));
    }
    if (!filter.takes(cells)) continue;
    GrainRow row = reader.read(cells, lines.line());
    if (are_scaled) row.grain.position = unscaled(row.grain.position, box, units, lines);
    if (shapex < titles.size() && file.default_radius == 0)
      require_sphere(lines, shapex, 2 * row.grain.radius * units.length);
    visit(row);
  }
  filter.require_rows(header_place);
  reader.refuse_doubtful_commas();
  return unused_among(titles, header);
}

}  // namespace scree::lammps
