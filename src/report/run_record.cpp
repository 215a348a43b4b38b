#include "src/report/run_record.hpp"

#include <algorithm>
#include <cmath>

#include "src/report/result_text.hpp"
#include "src/report/series_choice.hpp"
#include "src/report/series_file.hpp"
#include "src/results/file_names.hpp"

namespace scree {
namespace {

// A chart is some 600 pixels wide, and each can show a low and a high.
constexpr std::size_t most_points_of_a_curve = 1202;
constexpr std::size_t fewest_points_of_a_curve = 42;

ThinSeries read_thinly(const std::filesystem::path& path, const Words& columns, bool is_whole,
                       std::size_t points) {
  ThinSeries series{.name = path.stem()};
  SeriesFile file(path, columns, is_whole);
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

  // Everyone looks at the steps, so they keep more of their detail where there are many bodies.
  const bool is_whole = run.summary.is_done();
  if (is_there(folder / file_names::steps)) {
    run.steps = read_thinly(folder / file_names::steps, steps, is_whole,
                            share(std::min(curves, 4 * steps.size())));
  }
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const SeriesFamily& family = series_families()[i];
    ThinFamily& read = run.families[family.folder];
    read.left_out = chosen[i].left_out;
    for (const std::string& name : chosen[i].names) {
      read.series.push_back(read_thinly(folder / family.folder / (name + ".csv"), family.columns,
                                        is_whole, share(curves)));
    }
  }
  return run;
}

}  // namespace scree
