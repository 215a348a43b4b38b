#include "src/scene/lammps/data_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "src/scene/csv/group_filter.hpp"
#include "src/scene/lammps/atom_style.hpp"
#include "src/scene/lammps/columns.hpp"
#include "src/scene/lammps/velocities.hpp"

namespace scree::lammps {
namespace {

constexpr std::size_t image_flags = 3;

/// The label of an atom type's number, or the number of its label, since a row may use either.
std::optional<std::string> alias_of(const std::optional<std::string>& type, const Outline& outline,
                                    Lines& lines) {
  if (!type || !outline.type_labels) return std::nullopt;
  lines.go_to(outline.type_labels->body);
  for (std::uint64_t done = 0; done < outline.type_labels->rows; ++done) {
    lines.next_known();
    const Words& words = lines.words();
    if (words.size() != 2) lines.refuse("a row of Atom Type Labels has a number and a label");
    if (words[0] == type) return std::string(words[1]);
    if (words[1] == type) return std::string(words[0]);
  }
  return std::nullopt;
}

void check_length(Lines& lines, const Words& titles) {
  const std::size_t count = lines.words().size();
  if (count == titles.size() || count == titles.size() + image_flags) return;
  lines.refuse(
      fmt::format("a sphere's row of Atoms has {} values, {}, and perhaps {} image flags, "
                  "but this has {}",
                  titles.size(), fmt::join(titles, " "), image_flags, count));
}

/// The density column is not used, as the material gives the density. But a value that is not
/// positive shows that the columns are not a sphere's.
void check_density(Lines& lines, const Words& titles) {
  const std::string_view cell =
      lines.words()[std::ranges::find(titles, "density") - titles.begin()];
  if (lines.number(cell, "column \"density\"") > 0) return;
  lines.refuse(fmt::format("column \"density\" is {}; it must be positive. Are the columns {}?",
                           cite(cell), fmt::join(titles, " ")));
}

}  // namespace

void read_data_file(const GrainFile& file, const std::string& place, const GrainVisitor& visit,
                    std::size_t batch_size) {
  const Outline outline = read_outline(file.path, place);
  Lines lines(file.path, place);
  const Words titles = titles_of_atoms(outline, lines.file());
  const Units units = units_of(file.units, outline.units);
  const csv::Header header = find_columns(titles, units).header;
  csv::GroupFilter filter(header.columns[csv::group], file.group, "atom type",
                          alias_of(file.group, outline, lines));

  std::optional<Velocities> velocities;
  csv::Advice advice{.zero_radius = point_particles};
  if (outline.velocities) {
    velocities.emplace(file.path, place, *outline.velocities, units);
    advice.bad_id = "";
  }
  csv::GrainReader reader(header, lines.file(), file.keep_ids || velocities, advice);

  std::vector<GrainRow> batch;
  const auto hand_over = [&] {
    if (velocities) velocities->give_to(batch);
    for (GrainRow& row : batch) {
      row.has_id = file.keep_ids;
      visit(row);
    }
    batch.clear();
  };
  lines.go_to(outline.atoms->body);
  for (std::uint64_t done = 0; done < outline.atoms->rows; ++done) {
    lines.next_known();
    check_length(lines, titles);
    if (!filter.takes(lines.words())) continue;
    check_density(lines, titles);
    batch.push_back(reader.read(lines.words(), lines.line()));
    if (!velocities || batch.size() == batch_size) hand_over();
  }
  hand_over();

  filter.require_rows(lines.file().place(outline.atoms->line));
  reader.refuse_doubtful_commas();
  if (velocities) velocities->refuse_doubtful_commas();
}

}  // namespace scree::lammps
