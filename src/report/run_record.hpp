// All that a report knows of one run.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "src/report/curve.hpp"
#include "src/report/run_summary.hpp"
#include "src/report/scene_outline.hpp"

namespace scree {

/// A CSV series whose columns have been thinned to few enough points to draw.
struct ThinSeries {
  std::string name;
  std::vector<std::string> columns;
  std::uint64_t rows = 0;
  bool is_thinned = false;
  bool is_finite = true;
  std::map<std::string, Curve, std::less<>> curves;  ///< by column
  std::map<std::string, double, std::less<>> means;  ///< by column, over all rows before thinning
};

/// The series of one kind that the report shows, and the number that it leaves out.
struct ThinFamily {
  std::vector<ThinSeries> series;
  std::size_t left_out = 0;
};

/// The limits that keep a report small, however large the run.
struct ReportBudget {
  std::size_t series_of_a_family = 24;
  std::size_t points = 120'000;       ///< of all curves together
  std::vector<std::string> patterns;  ///< globs of the names to show first
};

struct RunRecord {
  std::filesystem::path folder;
  RunSummary summary;
  SceneOutline scene;
  ThinSeries steps;                            ///< without rows if the run wrote none
  std::map<std::string, ThinFamily> families;  ///< by their folder

  /// The radius, in m, of the smallest body that can move, by which overlaps are judged. It may be
  /// `not_known`.
  [[nodiscard]] double min_radius() const;
};

/// Throws InputError.
RunRecord read_run_record(const std::filesystem::path& folder, const ReportBudget& budget);

}  // namespace scree
