#include "src/scene/grain_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "kernels/failure.hpp"
#include "src/scene/csv/grain_reader.hpp"
#include "src/scene/csv/group_filter.hpp"
#include "src/scene/csv/rows.hpp"
#include "src/scene/lammps/data_file.hpp"
#include "src/scene/lammps/dump_file.hpp"
#include "src/scene/lammps/recognise.hpp"

namespace scree {
namespace {

/// This and `read_any_file` return the titles of the columns that are not used.
std::vector<std::string> read_csv_file(const GrainFile& file, const std::string& place,
                                       const GrainVisitor& visit) {
  csv::Rows rows(file.path, place, file.default_radius == 0);
  const std::optional<csv::Column>& group = rows.header().columns[csv::group];
  if (file.group && !group) {
    throw InputError(rows.header_place(),
                     fmt::format("the scene asks for the group {}, but there is no column "
                                 "\"group\"",
                                 cite(*file.group)));
  }
  csv::GrainReader reader(
      rows.header(), rows.file(), file.keep_ids,
      {.zero_radius = group ? "; leave out a run's walls with group = \"NAME\"" : ""});
  csv::GroupFilter filter(group, file.group, "group");
  while (rows.next()) {
    if (!filter.takes(rows.cells())) continue;
    GrainRow row = reader.read(rows.cells(), rows.line());
    if (!rows.header().columns[csv::r]) row.grain.radius = file.default_radius;
    visit(row);
  }
  filter.require_rows(rows.header_place());
  reader.refuse_doubtful_commas();
  return rows.header().unused;
}

std::vector<std::string> read_any_file(const GrainFile& file, const std::string& place,
                                       const GrainVisitor& visit) {
  const std::string name = file.path.string();
  const std::optional<lammps::Format> format = lammps::recognise(file.path, place);
  if (file.timestep && format != lammps::Format::dump) {
    throw InputError(place, fmt::format("\"timestep\" chooses a snapshot of a LAMMPS dump, and "
                                        "\"{}\" is not one",
                                        name));
  }
  if (file.units && !format) {
    throw InputError(place, fmt::format("\"units\" is for LAMMPS files, and \"{}\" is not one; a "
                                        "CSV file gives its units in its header, as in x [mm]",
                                        name));
  }
  if (!format) return read_csv_file(file, place, visit);
  if (format == lammps::Format::dump) return lammps::read_dump_file(file, place, visit);
  lammps::read_data_file(file, place, visit);
  return {};
}

}  // namespace

void read_grain_file(const GrainFile& file, const std::string& place, const GrainVisitor& visit,
                     std::vector<std::string>* warnings) {
  refuse_pipe(file.path, place);
  std::vector<std::string> unused = read_any_file(file, place, visit);
  if (unused.empty() || warnings == nullptr) return;
  std::ranges::transform(unused, unused.begin(), cite);
  warnings->push_back(fmt::format(
      "{}: the column{} {} of {} {} not used. Those that can be are x y z, r, vx vy vz, wx wy wz, "
      "qw qx qy qz, id and group, also by LAMMPS's names",
      place, unused.size() == 1 ? "" : "s", fmt::join(unused, ", "),
      cite(file.path.filename().string()), unused.size() == 1 ? "is" : "are"));
}

}  // namespace scree
