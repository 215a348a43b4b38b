#include "src/scene/lammps/outline.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/failure.hpp"

namespace scree::lammps {
namespace {

bool is_letter(char byte) { return (byte >= 'A' && byte <= 'Z') || (byte >= 'a' && byte <= 'z'); }

/// The word behind "units =", whatever kind of space surrounds the sign. Empty if there is none.
std::string style_in(std::string_view title) {
  constexpr std::string_view key = "units";
  const std::string text = lower_case(title);
  const std::size_t at = text.rfind(key);
  if (at == std::string::npos) return "";
  const auto after_key = text.begin() + static_cast<std::ptrdiff_t>(at + key.size());
  const auto word = std::find_if(after_key, text.end(), is_letter);
  if (std::find(after_key, word, '=') == word) return "";
  return {word, std::find_if_not(word, text.end(), is_letter)};
}

/// `write_data` ends its title with "units = si". People may put lines of their own above that.
StatedUnits units_in_title(TextFile file, std::uint64_t count_line) {
  for (std::uint64_t line = 1; line < count_line; ++line) {
    const std::string style = style_in(file.read_line().value_or(""));
    if (!style.empty()) return {style, file.place(line)};
  }
  return {};
}

/// Records the section whose keyword is on the current line. Null if it is not needed for spheres.
Section* begin_section(Lines& lines, Outline& outline) {
  const std::string keyword = lines.phrase();
  std::optional<Section>* section = nullptr;
  if (keyword == "atoms") section = &outline.atoms;
  if (keyword == "velocities") section = &outline.velocities;
  if (keyword == "atom type labels") section = &outline.type_labels;
  if (keyword == "masses") section = &outline.masses;
  if (section != nullptr) {
    if (*section) {
      lines.refuse(fmt::format("the section {} has already begun on line {}", cite(lines.text()),
                               (*section)->line));
    }
    return &section->emplace(Section{.line = lines.line(),
                                     .comment = std::string(lines.comment()),
                                     .body = lines.file().mark(),
                                     .last_line = lines.line()});
  }

  if (keyword == "ellipsoids" || keyword == "lines" || keyword == "triangles" ||
      keyword == "bodies") {
    lines.refuse(fmt::format("the file has {}, and grains from a file are spheres", keyword));
  }
  // LAMMPS fixes add sections of any name, so unknown ones are skipped. But skipping a misspelt
  // "Velocities" would leave all the grains at rest.
  if (nearest_word(first_word(keyword), {"velocities"})) {
    lines.refuse(
        fmt::format("unknown section {}; did you mean \"Velocities\"?", cite(lines.text())));
  }
  return nullptr;
}

void check_rows(const Section& section, std::string_view name, std::uint64_t count,
                const TextFile& file) {
  if (section.rows == count) return;
  throw InputError(file.place(section.line),
                   fmt::format("the header says \"{} atoms\", but the {} section {} line {}, after "
                               "{} row{}",
                               count, name, section.rows < count ? "is cut short at" : "runs on to",
                               section.last_line, section.rows, section.rows == 1 ? "" : "s"));
}

}  // namespace

Outline read_outline(const std::filesystem::path& path, const std::string& place) {
  Lines lines(path, place);
  Outline outline;
  Section* current = nullptr;
  std::optional<std::uint64_t> count;
  while (lines.next()) {
    // Rows begin with an id. Those that begin with a type label are only in sections that are
    // skipped.
    if (!is_letter(lines.text().front())) {
      if (current != nullptr) {
        ++current->rows;
        current->last_line = lines.line();
      } else if (!outline.atoms && lines.words().size() == 2 &&
                 lower_case(lines.words()[1]) == "atoms") {
        count = lines.whole(lines.words()[0], "the number of atoms");
        outline.units = units_in_title({path, place}, lines.line());
      }
    } else if (current != nullptr && lines.line() == current->line + 1) {
      // LAMMPS skips the line below a keyword, so some people name the columns there.
      current->body = lines.file().mark();
    } else if (count) {
      current = begin_section(lines, outline);
    }
  }

  if (!count) {
    throw InputError(lines.file().place(1),
                     "the header of a LAMMPS data file needs a line such as \"1000 atoms\"");
  }
  if (!outline.atoms) lines.refuse("the file ends without an Atoms section");
  check_rows(*outline.atoms, "Atoms", *count, lines.file());
  if (outline.velocities) check_rows(*outline.velocities, "Velocities", *count, lines.file());
  return outline;
}

}  // namespace scree::lammps
