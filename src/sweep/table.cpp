#include "src/sweep/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "src/report/series_choice.hpp"
#include "src/results/file_names.hpp"

namespace scree {
namespace {

bool is_plain_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const char* end = text.data() + text.size();
  const std::from_chars_result result = std::from_chars(text.data(), end, number);
  return result.ec == std::errc{} && result.ptr == end && std::isfinite(number);
}

}  // namespace

std::string text_cell(std::string_view text) {
  const bool is_formula = text.find_first_of("=+-@\t\r\n") == 0 && !is_plain_number(text);
  std::string cell = is_formula ? "'" : "";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  // Semicolons are quoted too: in locales with a decimal comma, spreadsheets split cells at them.
  return text.find_first_of(",;\"\t\r\n") == std::string_view::npos ? cell : '"' + cell + '"';
}

void SweepTable::add(int number, const CaseOutcome& outcome, const MeasuredValues& measured,
                     const RunRecord* run) {
  const CaseGrid& grid = request_.grid;
  rows_.emplace_back();
  put("case", number);
  const std::vector<std::string> values = grid.values_of(number);
  for (std::size_t i = 0; i < values.size(); ++i) {
    // A varied key `time`, which is the scene's table [time], must not overwrite the column `time`.
    const std::string& key = grid.keys()[i].key;
    put(key == "time" ? "[time]" : key, text_cell(values[i]));
  }
  for (std::size_t i = 0; i < measured.size(); ++i) put(request_.measures[i].text(), measured[i]);
  if (request_.calibration) put("miss", request_.calibration->miss_of(measured));
  put("folder", grid.name_of(number));
  put("status", outcome.status);
  put("error", text_cell(outcome.error));

  const RunSummary summary = outcome.summary.value_or(RunSummary{});
  put("state_hash", text_cell(summary.state_hash));
  for (const char* figure : {"steps", "time", "bodies", "contacts", "inserted", "removed", "fallen",
                             "max_overlap", "max_joint_error", "unconverged_steps", "ranks"}) {
    put(figure, summary[figure]);
  }
  put("seconds", summary.seconds_of("total"));

  put_last_row("last.", run != nullptr ? run->steps : ThinSeries{}, {"kinetic_energy"});
  if (run == nullptr) return;
  std::vector<std::string> folders;
  for (const SeriesFamily& family : series_families()) folders.push_back(family.folder);
  folders.emplace_back(file_names::field_sequences);
  for (const std::string& folder : folders) {
    for (const ThinSeries& series : run->families.at(folder).series) {
      put_last_row(fmt::format("last.{}.{}.", folder, series.name), series,
                   {series.columns.begin(), series.columns.end()});
    }
  }
}

void SweepTable::put_last_row(const std::string& prefix, const ThinSeries& series,
                              const Words& columns) {
  for (const std::string_view column : columns) {
    const std::string name = prefix + std::string(column);
    if (std::ranges::count(request_.measures, name, &RunMeasure::text) > 0) continue;
    const auto curve = series.curves.find(column);
    const bool is_known = curve != series.curves.end() && !curve->second.empty();
    put(name, is_known ? curve->second.back().value : not_known);
  }
}

void SweepTable::put(const std::string& column, double number) {
  put(column, std::isnan(number) ? "" : fmt::format("{}", number));
}

void SweepTable::put(const std::string& column, std::string cell) {
  const auto [place, is_new] = places_.emplace(column, columns_.size());
  if (is_new) columns_.push_back(text_cell(column));
  rows_.back().resize(columns_.size());
  rows_.back()[place->second] = std::move(cell);
}

std::string SweepTable::csv() const {
  std::string text = fmt::format("{}\n", fmt::join(columns_, ","));
  for (const std::vector<std::string>& row : rows_) {
    text +=
        fmt::format("{}{}\n", fmt::join(row, ","), std::string(columns_.size() - row.size(), ','));
  }
  return text;
}

}  // namespace scree
