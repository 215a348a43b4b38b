#include "src/scene/csv/cells.hpp"

#include <algorithm>
#include <array>

namespace scree::csv {
namespace {

bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

/// Finds the quote that closes a cell. A doubled quote is part of the cell.
std::size_t closing_quote(std::string_view line, std::size_t opening) {
  std::size_t at = line.find('"', opening + 1);
  while (at != std::string_view::npos && line.substr(at).starts_with("\"\""))
    at = line.find('"', at + 2);
  return at;
}

std::string_view unquoted(std::string_view cell) {
  cell = trimmed(cell);
  if (cell.size() < 2 || cell.front() != '"' || cell.back() != '"') return cell;
  return trimmed(cell.substr(1, cell.size() - 2));
}

std::size_t end_of_cell(std::string_view line, std::size_t from, char separator) {
  if (separator != blanks) return std::min(line.find(separator, from), line.size());
  while (from < line.size() && !is_blank(line[from])) ++from;
  return from;
}

/// Removes a trailing comment. Its # needs blanks on both sides, so that a cell such as the colour
/// `#ff0000` is kept.
std::string_view without_comment(std::string_view line) {
  const std::size_t mark = line.find("# ");
  if (mark == std::string_view::npos || mark == 0 || !is_blank(line[mark - 1])) return line;
  const std::string_view before = line.substr(0, mark);
  return std::ranges::count(before, '"') % 2 == 0 ? before : line;
}

/// A spreadsheet's failed formula must not turn its row into a comment, and so lose a grain.
bool begins_with_spreadsheet_error(std::string_view line) {
  constexpr std::array<std::string_view, 7> errors{"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",
                                                   "#NUM!", "#NAME?",  "#NULL!"};
  return std::ranges::any_of(errors, [&](auto error) { return line.starts_with(error); });
}

}  // namespace

bool split(std::string_view line, char separator, Words& cells) {
  line = without_comment(line);
  cells.clear();
  for (std::size_t start = 0; start <= line.size();) {
    while (start < line.size() && is_blank(line[start]) &&
           (separator == blanks || line[start] != separator)) {
      ++start;
    }
    if (separator == blanks && start == line.size()) break;
    const bool quoted = start < line.size() && line[start] == '"';
    const std::size_t from = quoted ? closing_quote(line, start) : start;
    if (from == std::string_view::npos) return false;
    const std::size_t end = end_of_cell(line, from, separator);
    cells.push_back(unquoted(line.substr(start, end - start)));
    start = end + 1;
  }
  return true;
}

std::optional<std::string_view> comment_in(std::string_view line) {
  line = trimmed(line);
  // A spreadsheet quotes a comment that holds its separator.
  if (line.starts_with("\"#")) line.remove_prefix(1);
  if (!line.starts_with('#') || begins_with_spreadsheet_error(line)) return std::nullopt;
  return line.substr(std::min(line.find_first_not_of("# "), line.size()));
}

bool is_empty_row(std::string_view line) {
  // 0x1A is the end-of-file mark of DOS.
  return line.find_first_not_of(",;|\t \"\x1A") == std::string_view::npos;
}

}  // namespace scree::csv
