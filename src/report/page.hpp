// report.html: one file with its data, style and scripts inside.
#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

namespace scree {

/// The user's options for a report.
struct ReportChoices {
  std::vector<std::string> patterns;  ///< globs of the names whose series are shown first
  std::optional<int> pictures;        ///< the most to show; empty for the page's default
  int threads = 0;                    ///< for drawing the pictures; 0 for one per core
};

/// Writes the page of the run in `folder`. Throws InputError, as do the next two.
void write_run_report(const std::filesystem::path& folder, const ReportChoices& choices);

/// Writes a page into `folder`. The `data` is that of a run, or has the "cases" of a sweep.
void write_page(const std::filesystem::path& folder, nlohmann::json data);

/// Refuses a folder whose report.html is the user's own.
void require_room_for_page(const std::filesystem::path& folder);

/// Says what is missing if this build cannot draw charts.
std::optional<std::string> why_no_charts();

}  // namespace scree
