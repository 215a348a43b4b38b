// What a report takes from summary.json.
#pragma once

#include <filesystem>
#include <limits>
#include <map>
#include <string>
#include <vector>

namespace scree {

/// Stands for a number that is not finite, or that an older version did not write.
inline constexpr double not_known = std::numeric_limits<double>::quiet_NaN();

/// Wall-clock seconds, by the name of their phase.
using PhaseTimes = std::map<std::string, double, std::less<>>;

struct RunSummary {
  std::string status;
  std::string error;
  std::string state_hash;
  std::string device;
  std::map<std::string, double, std::less<>> figures;  ///< the top-level numbers, by name
  PhaseTimes seconds;
  std::vector<PhaseTimes> rank_seconds;
  double age = 0;  ///< s since it was written

  [[nodiscard]] double operator[](std::string_view figure) const;
  [[nodiscard]] double seconds_of(std::string_view phase) const;
  [[nodiscard]] bool is_done() const { return status == "done"; }
};

/// Reads the summary of the run in `folder`. Throws InputError.
RunSummary read_run_summary(const std::filesystem::path& folder);

}  // namespace scree
