#include "src/sweep/measures/statistic.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "src/report/series_choice.hpp"
#include "src/report/series_file.hpp"
#include "src/results/file_names.hpp"
#include "src/scene/formulas/syntax.hpp"
#include "src/sweep/measures/arithmetic.hpp"

namespace scree {
namespace {

/// Running statistics of a column. Each row is weighted by the time since the row before, since a
/// force in it is already a mean over that time.
class ColumnSums {
 public:
  void note(double value) {
    last_ = value;
    lowest_ = std::min(lowest_, value);
    highest_ = std::max(highest_, value);
  }

  void add(double time, double value, double weight) {
    // West, "Updating Mean and Variance Estimates: An Improved Method".
    const double later = time - mean_time_;
    weight_ += weight;
    mean_time_ += weight / weight_ * later;
    mean_ += weight / weight_ * (value - mean_);
    time_variance_ += weight * later * (time - mean_time_);
    covariance_ += weight * later * (value - mean_);
    ++rows_;
  }

  [[nodiscard]] std::uint64_t rows() const { return rows_; }

  [[nodiscard]] double statistic(std::string_view kind) const {
    if (kind == "mean") return mean_;
    if (kind == "slope") return covariance_ / time_variance_;
    if (kind == "lowest") return lowest_;
    return kind == "highest" ? highest_ : last_;
  }

 private:
  std::uint64_t rows_ = 0;
  double weight_ = 0;
  double last_ = 0;
  double lowest_ = infinity;
  double highest_ = -infinity;
  double mean_ = 0;
  double mean_time_ = 0;
  double time_variance_ = 0;
  double covariance_ = 0;
};

void require_among(const Words& known, const std::string& word, std::string_view what,
                   std::string_view plural, const std::string& place) {
  if (std::ranges::find(known, word) != known.end()) return;
  throw InputError(place, fmt::format("there is no {} {}{}", what, cite(word),
                                      known.empty() ? "" : "; " + suggest(word, known, plural)));
}

}  // namespace

bool ColumnStatistic::begins(std::string_view text) {
  return std::ranges::any_of(Words{"last.", "mean.", "lowest.", "highest.", "slope."},
                             [&](std::string_view kind) { return text.starts_with(kind); });
}

ColumnStatistic::ColumnStatistic(std::string_view& text, std::string place)
    : place_(std::move(place)), kind_(text.substr(0, text.find('.'))) {
  text.remove_prefix(kind_.size() + 1);
  const Words names = names_in(text);
  const std::string_view path = names.empty() ? "" : names.front();
  const std::string_view prefix = series_prefix_of(path);
  const std::size_t last_dot = path.rfind('.');
  if (path.empty() || path.data() != text.data() || last_dot < prefix.size()) {
    throw InputError(place_, fmt::format("write a column after \"{0}.\", as in {0}.kinetic_energy "
                                         "or {0}.body.NAME.z",
                                         kind_));
  }
  is_of_cell_ = path.starts_with(cell_prefix);
  column_ = path.substr(is_of_cell_ ? cell_prefix.size() : 0);
  if (!prefix.empty()) {
    family_ = prefix.substr(0, prefix.size() - 1);
    name_ = path.substr(prefix.size(), last_dot - prefix.size());
    column_ = path.substr(last_dot + 1);
  }
  text.remove_prefix(path.size());
  if (text.starts_with('[')) take_times(text);
}

void ColumnStatistic::take_times(std::string_view& text) {
  const std::size_t colon = text.find(':');
  const std::size_t end = text.find(']');
  if (end == std::string_view::npos || colon > end)
    throw InputError(place_, "write the times as [FROM:TO], [FROM:] or [:TO], in seconds");
  const std::string_view from = trimmed(text.substr(1, colon - 1));
  const std::string_view to = trimmed(text.substr(colon + 1, end - colon - 1));
  if (!from.empty()) from_ = evaluate_arithmetic(from, place_);
  if (!to.empty()) to_ = evaluate_arithmetic(to, place_);
  if (from_ < 0 || to_ <= from_)
    throw InputError(place_, "the times must not be negative, and the second must be the later");
  text.remove_prefix(end + 1);
}

void ColumnStatistic::require_in(const Scene& scene) const {
  if (scene.series_interval == 0)
    throw InputError(place_, "the scene writes no series, as its output.series_interval is 0");
  if (from_ >= scene.end)
    throw InputError(place_, fmt::format("the run ends at t = {:g} s, before that", scene.end));
  Words columns(step_columns.begin(), step_columns.end());
  columns.push_back(step_length_column);
  const std::vector<std::string> by_table = scene.columns_by_table();
  if (is_of_cell_) {
    if (!scene.cell) throw InputError(place_, "the scene has no [cell]");
    columns.assign(cell_columns.begin(), cell_columns.end());
  }
  if (!family_.empty()) {
    const std::vector<std::string> names = outline_of(scene).names[family_];
    require_among({names.begin(), names.end()}, name_, family_, "names", place_);
    columns = std::ranges::find(series_families(), family_, &SeriesFamily::folder)->columns;
    const auto wears = [&](const BodyTable& body) { return body.name == name_ && body.wear_rate; };
    if (family_ == file_names::body_series && std::ranges::any_of(scene.bodies, wears))
      columns.push_back(wear_column);
    if (family_ == file_names::sink_series || family_ == file_names::probe_series)
      columns.insert(columns.end(), by_table.begin(), by_table.end());
  }
  require_among(columns, column_, "column", "columns", place_);
}

double ColumnStatistic::of(const std::filesystem::path& folder) const {
  const std::filesystem::path path =
      family_.empty() ? folder / (is_of_cell_ ? file_names::cell : file_names::steps)
                      : folder / family_ / (name_ + ".csv");
  SeriesFile file(path, {lower_case(column_)}, true);
  constexpr double rounding = 1 + 1e-12;
  ColumnSums sums;
  for (double before = from_; file.next() && file.time() <= to_ * rounding;) {
    if (file.time() * rounding >= from_) sums.note(file.values()[0]);
    if (file.time() <= before * rounding) continue;
    sums.add(file.time(), file.values()[0], file.time() - before);
    before = file.time();
  }
  if (sums.rows() < (kind_ == "slope" ? 2U : 1U))
    throw InputError(path.string(), "there are too few rows between those times");
  return sums.statistic(kind_);
}

}  // namespace scree
