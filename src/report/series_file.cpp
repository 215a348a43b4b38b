#include "src/report/series_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "src/report/result_text.hpp"
#include "src/scene/csv/cells.hpp"

namespace scree {
namespace {

/// The limit on lines of titles and notes that someone may have put above the header.
constexpr std::uint64_t most_lines_before_header = 20;

}  // namespace

SeriesFile::SeriesFile(const std::filesystem::path& path, const Words& columns, bool is_whole)
    : file_(open_result(path)), is_whole_(is_whole), values_(columns.size()) {
  find_header();
  if (titles_.empty()) return;
  time_cell_ = cell_of("t");
  for (const std::string_view column : columns) value_cells_.push_back(cell_of(column));
}

bool SeriesFile::add_column_if_there(std::string_view column) {
  const std::string title = lower_case(column);
  if (std::ranges::count(titles_, title) != 1) return false;
  value_cells_.push_back(cell_of(title));
  values_.push_back(0);
  return true;
}

void SeriesFile::find_header() {
  while (const std::optional<std::string_view> line = file_.read_line()) {
    for (const char separator : {',', ';', '\t', '|'}) {
      if (!csv::split(*line, separator, cells_) || cells_.size() < 2) continue;
      while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
      titles_.resize(cells_.size());
      std::ranges::transform(cells_, titles_.begin(), lower_case);
      if (std::ranges::count(titles_, "t") == 0) continue;
      separator_ = separator;
      numbers_ = csv::Numbers(separator);
      return;
    }
    if (file_.line() > most_lines_before_header) break;
  }
  titles_.clear();
  // A file that has just been made is empty.
  if (file_.line() > 0 || is_whole_)
    throw InputError(file_.place(1), "this is not a series of Scree's: no header has a column t");
}

std::size_t SeriesFile::cell_of(std::string_view column) const {
  const auto count = std::ranges::count(titles_, column);
  if (count != 1)
    refuse(fmt::format("the header has {} column {}", count == 0 ? "no" : "more than one", column));
  return std::ranges::find(titles_, column) - titles_.begin();
}

bool SeriesFile::next() {
  while (!titles_.empty()) {
    const std::uint64_t start = file_.mark().offset;
    const std::optional<std::string_view> line = file_.read_line();
    if (!line) break;
    if (csv::is_empty_row(*line) || csv::comment_in(*line)) continue;
    // A truncated number still parses, so only the missing line ending shows an incomplete row.
    if (!is_whole_ && file_.mark().offset - start == line->size()) break;
    read_row(*line);
    return true;
  }
  if (const std::optional<csv::Numbers::AmbiguousCell> ambiguous = numbers_.ambiguous_cell()) {
    throw InputError(file_.place(ambiguous->line),
                     fmt::format("the comma of {} may be decimal, or separate thousands; save the "
                                 "file with decimal points",
                                 cite(ambiguous->cell)));
  }
  return false;
}

void SeriesFile::read_row(std::string_view line) {
  if (!csv::split(line, separator_, cells_)) refuse("a quote is not closed");
  while (cells_.size() > titles_.size() && cells_.back().empty()) cells_.pop_back();
  if (cells_.size() != titles_.size())
    refuse(fmt::format("the row has {} cells, and the header {}", cells_.size(), titles_.size()));
  const double time = number(time_cell_);
  if (!(time >= time_))
    refuse(fmt::format("t goes from {} to {}; the rows must be in order of time", time_, time));
  time_ = time;
  for (std::size_t i = 0; i < values_.size(); ++i) values_[i] = number(value_cells_[i]);
}

double SeriesFile::number(std::size_t cell) {
  const std::string_view text = cells_[cell];
  if (const std::optional<double> value = numbers_.read(text, file_.line())) return *value;
  // The last row of a run that diverged may hold nan or inf.
  double value = 0;
  const char* end = text.data() + text.size();
  const std::from_chars_result result = std::from_chars(text.data(), end, value);
  if (cell == time_cell_ || result.ec != std::errc{} || result.ptr != end || std::isfinite(value))
    refuse(fmt::format("{} is {}; {}", titles_[cell], cite(text), numbers_.mistake()));
  return value;
}

void SeriesFile::refuse(const std::string& cause) const {
  throw InputError(file_.place(file_.line()), cause);
}

}  // namespace scree
