#include "src/report/run_record.hpp"

#include <algorithm>
#include <cmath>

#include "src/report/mixing.hpp"
#include "src/report/result_text.hpp"
#include "src/report/series_choice.hpp"
#include "src/report/series_file.hpp"
#include "src/results/file_names.hpp"
#include "src/results/inventory.hpp"
#include "src/scene/formula.hpp"

namespace scree {
namespace {

// A chart is some 600 pixels wide, and each column of pixels can show a low and a high value.
constexpr std::size_t most_points_of_a_curve = 1202;
constexpr std::size_t fewest_points_of_a_curve = 42;

/// Reads a series, and thins each column to at most `points`. The `optional` columns may be
/// missing.
ThinSeries read_thinly(const std::filesystem::path& path, const Words& required,
                       const std::vector<std::string>& optional, bool is_whole,
                       std::size_t points) {
  ThinSeries series{.name = path.stem(), .columns = {required.begin(), required.end()}};
  std::vector<std::string>& columns = series.columns;
  SeriesFile file(path, required, is_whole);
  for (const std::string& column : optional) {
    if (file.add_column_if_there(column)) columns.push_back(column);
  }
  std::vector<CurveThinner> thinners(columns.size(), CurveThinner(points));
  std::vector<double> sums(columns.size());
  for (; file.next(); ++series.rows) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      thinners[i].add({file.time(), file.values()[i]});
      sums[i] += file.values()[i];
      series.is_finite = series.is_finite && std::isfinite(file.values()[i]);
    }
  }
  series.is_thinned = thinners.front().has_dropped_points();
  for (std::size_t i = 0; i < columns.size(); ++i) {
    series.curves.emplace(columns[i], thinners[i].curve());
    series.means.emplace(columns[i], sums[i] / static_cast<double>(series.rows));
  }
  return series;
}

/// The columns that a series may lack: the wear and, with several grains tables, the counts and
/// masses of the first few.
std::vector<std::string> optional_columns(const SceneOutline& scene) {
  constexpr std::size_t most_tables = 8;
  Words tables(scene.grains_tables.begin(), scene.grains_tables.end());
  tables.resize(tables.size() > 1 ? std::min(tables.size(), most_tables) : 0);
  std::vector<std::string> columns = table_columns(tables);
  columns.emplace_back(wear_column);
  return columns;
}

ThinFamily read_mixing(const RunRecord& run, std::size_t most_series) {
  constexpr const char* column = "mixing_index";
  ThinFamily family;
  for (const std::string& name : run.scene.fields) {
    if (family.series.size() == most_series) break;
    const Curve curve = mixing_curve(run.folder, name, run.scene.grains_tables);
    if (curve.empty()) continue;
    double sum = 0;
    for (const CurvePoint& point : curve) sum += point.value;
    family.series.push_back({.name = name,
                             .columns = {column},
                             .rows = curve.size(),
                             .curves = {{column, curve}},
                             .means = {{column, sum / static_cast<double>(curve.size())}}});
  }
  return family;
}

}  // namespace

double RunRecord::min_radius() const {
  return std::fmin(summary["min_grain_radius"], scene.min_radius);
}

RunRecord read_run_record(const std::filesystem::path& folder, const ReportBudget& budget) {
  RunRecord run{
      .folder = folder, .summary = read_run_summary(folder), .scene = read_scene_outline(folder)};
  const Words steps = columns_of_steps();
  std::vector<ChosenSeries> chosen;
  std::size_t curves = steps.size();
  for (const SeriesFamily& family : series_families()) {
    chosen.push_back(
        choose_series(folder, family, run.scene, budget.patterns, budget.series_of_a_family));
    curves += chosen.back().names.size() * family.columns.size();
  }
  const auto share = [&](std::size_t sharers) {
    return std::clamp(budget.points / sharers, fewest_points_of_a_curve, most_points_of_a_curve);
  };

  // The curves of steps.csv matter most, so they keep more detail than others if there are many.
  const bool is_whole = run.summary.is_done();
  if (is_there(folder / file_names::steps)) {
    run.steps = read_thinly(folder / file_names::steps, steps, {}, is_whole,
                            share(std::min(curves, 4 * steps.size())));
  }
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const SeriesFamily& family = series_families()[i];
    ThinFamily& read = run.families[family.folder];
    read.left_out = chosen[i].left_out;
    for (const std::string& name : chosen[i].names) {
      read.series.push_back(read_thinly(folder / family.folder / (name + ".csv"), family.columns,
                                        optional_columns(run.scene), is_whole, share(curves)));
    }
  }
  ThinFamily& cell = run.families["cell"];
  if (begins_with(folder / file_names::cell, file_names::cell_opening)) {
    cell.series.push_back(read_thinly(folder / file_names::cell,
                                      {cell_columns.begin(), cell_columns.end()}, {}, is_whole,
                                      share(curves + cell_columns.size())));
  }
  run.families[file_names::field_sequences] = read_mixing(run, budget.series_of_a_family);
  return run;
}

}  // namespace scree
