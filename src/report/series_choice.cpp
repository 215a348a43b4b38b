#include "src/report/series_choice.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "src/results/file_names.hpp"
#include "src/results/inventory.hpp"
#include "src/scene/formula.hpp"

namespace scree {
namespace {

constexpr std::size_t most_series_asked_for = 200;

std::set<std::string> series_in(const std::filesystem::path& folder) {
  std::set<std::string> names;
  for (const std::filesystem::path& file : files_in(folder)) {
    // No NAME has a dot, but the files that editors and archivers leave beside a series do.
    const std::string name = file.stem();
    if (file.extension() == ".csv" && name.find('.') == std::string::npos) names.insert(name);
  }
  return names;
}

bool matches_pattern(const std::string& name, const std::string& pattern) {
  return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

}  // namespace

const std::vector<SeriesFamily>& series_families() {
  static const std::vector<SeriesFamily> families{
      {file_names::body_series, {body_columns.begin(), body_columns.end()}},
      {file_names::joint_series, {joint_columns.begin(), joint_columns.end()}},
      {file_names::sink_series, {sink_columns.begin(), sink_columns.end()}},
      {file_names::meter_series, {meter_columns.begin(), meter_columns.end()}},
      {file_names::bond_series, {bond_columns.begin(), bond_columns.end()}},
      {file_names::probe_series, {probe_columns.begin(), probe_columns.end()}}};
  return families;
}

Words columns_of_steps() { return {step_columns.begin() + 1, step_columns.end()}; }

ChosenSeries choose_series(const std::filesystem::path& run, const SeriesFamily& family,
                           const SceneOutline& outline, const std::vector<std::string>& patterns,
                           std::size_t most) {
  const std::set<std::string> files = series_in(run / family.folder);
  std::vector<std::string> names;
  if (outline.mistake.empty()) {
    // Any other file in the folder is the user's.
    if (const auto known = outline.names.find(family.folder); known != outline.names.end())
      names = known->second;
    std::erase_if(names, [&](const std::string& name) { return !files.contains(name); });
  } else {
    // Sorting by length puts link_2 before link_10.
    names.assign(files.begin(), files.end());
    std::ranges::stable_sort(names, {}, &std::string::size);
  }
  const auto others =
      std::stable_partition(names.begin(), names.end(), [&](const std::string& name) {
        return std::ranges::any_of(
            patterns, [&](const auto& pattern) { return matches_pattern(name, pattern); });
      });
  const auto asked_for = static_cast<std::size_t>(others - names.begin());
  most = std::max(most, std::min(asked_for, most_series_asked_for));
  const std::size_t left_out = names.size() - std::min(names.size(), most);
  names.resize(names.size() - left_out);
  return {names, left_out};
}

void require_matches(const std::vector<std::filesystem::path>& runs,
                     const std::vector<std::string>& patterns) {
  if (patterns.empty()) return;
  std::set<std::string> names;
  for (const std::filesystem::path& run : runs) {
    for (const SeriesFamily& family : series_families())
      names.merge(series_in(run / family.folder));
  }
  for (const std::string& pattern : patterns) {
    if (std::ranges::any_of(names, [&](auto& name) { return matches_pattern(name, pattern); }))
      continue;
    const Words known(names.begin(), names.end());
    throw InputError("--show " + excerpt(pattern),
                     "no body, joint, sink, meter, bond or probe of that name has a series" +
                         (known.empty() ? "" : "; " + suggest(pattern, known, "names")));
  }
}

}  // namespace scree
