#include "src/scene/csv/rows.hpp"

#include <fmt/format.h>

#include "kernels/failure.hpp"
#include "src/scene/csv/cells.hpp"
#include "src/scene/limits.hpp"

namespace scree::csv {
namespace {

constexpr int all_essentials = 4;

}  // namespace

Rows::Rows(const std::filesystem::path& path, const std::string& place, bool needs_radius)
    : file_(path, place) {
  find_header(needs_radius);
  // A line with only one of x, y, z and r is more likely a title than an incomplete header.
  if (header_.essentials() < 2) {
    throw InputError(file_.place(1),
                     "found no header; a CSV file of grains needs a line such as x,y,z,r above "
                     "its rows. Nor is this a LAMMPS data file or dump");
  }
  if (!header_.mistake.empty()) throw InputError(header_place(), header_.mistake);
}

// A title or a comment may mention all the columns too. So the header is the last such line before
// the rows, and one behind a # counts only if there is no other.
void Rows::find_header(bool needs_radius) {
  bool behind_comment = true;
  while (const std::optional<std::string_view> text = file_.read_line()) {
    const bool found = header_.essentials() == all_essentials;
    if (!found && file_.line() > limits::lines_before_header) return;
    const std::optional<std::string_view> comment = comment_in(*text);
    if (is_empty_row(*text) || (comment && found && !behind_comment)) continue;

    Header candidate = read_header(comment.value_or(*text), needs_radius);
    if (candidate.essentials() == all_essentials || candidate.essentials() > header_.essentials()) {
      header_ = std::move(candidate);
      header_line_ = file_.line();
      behind_comment = comment.has_value();
    } else if (found && !comment) {
      first_row_ = text;
      return;
    }
  }
}

bool Rows::next() {
  std::optional<std::string_view> text = first_row_ ? first_row_ : file_.read_line();
  first_row_.reset();
  while (text && (is_empty_row(*text) || comment_in(*text))) text = file_.read_line();
  if (!text) return false;
  line_ = file_.line();
  split_row(*text);
  check_cell_count();
  return true;
}

void Rows::split_row(std::string_view text) {
  if (split(text, header_.separator, cells_)) return;
  // A quoted cell may run over several lines.
  joined_lines_ = text;
  do {
    const std::optional<std::string_view> more = file_.read_line();
    if (!more || joined_lines_.size() > limits::row_bytes) {
      throw InputError(file_.place(line_), "a quote opens in this row and is never closed");
    }
    joined_lines_.append(" ").append(*more);
  } while (!split(joined_lines_, header_.separator, cells_));
}

void Rows::check_cell_count() const {
  std::size_t count = cells_.size();
  while (count > header_.named_cells && cells_[count - 1].empty()) --count;
  if (count >= header_.named_cells && count <= header_.cells) return;
  const bool may_be_decimal_commas = count > header_.cells && header_.separator == ',';
  throw InputError(
      file_.place(line_),
      fmt::format(
          "the row has {} cell{}, but the header on line {} has {}{}", count, count == 1 ? "" : "s",
          header_line_, header_.named_cells,
          may_be_decimal_commas ? "; decimal commas need semicolons between the cells" : ""));
}

}  // namespace scree::csv
