// The kinds of series, and which of a run's thousands a report shows.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "src/report/scene_outline.hpp"
#include "src/scene/wording.hpp"

namespace scree {

/// Bodies, joints, sinks, meters, bonds or probes: those whose series are FOLDER/NAME.csv.
struct SeriesFamily {
  std::string folder;
  Words columns;  ///< after `t`
};

const std::vector<SeriesFamily>& series_families();

/// The columns of steps.csv after `t`.
Words columns_of_steps();

struct ChosenSeries {
  std::vector<std::string> names;
  std::size_t left_out = 0;
};

/// The first `most` of the series that `run` has in a family's folder. Those that match one of the
/// `patterns`, such as "truck_7_*", come first, and may be more; the others follow in the
/// outline's order.
ChosenSeries choose_series(const std::filesystem::path& run, const SeriesFamily& family,
                           const SceneOutline& outline, const std::vector<std::string>& patterns,
                           std::size_t most);

/// Throws an InputError for a pattern that no series of any of the `runs` matches.
void require_matches(const std::vector<std::filesystem::path>& runs,
                     const std::vector<std::string>& patterns);

}  // namespace scree
