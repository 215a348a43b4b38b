// Gathers the cases of a sweep into one table and one page.
#pragma once

#include <filesystem>

#include "src/report/page.hpp"

namespace scree {

/// Writes sweep.csv and report.html from the cases as they now are. A case that cannot be read is
/// told of in both. Throws with the status of bad input.
void write_sweep_overview(const std::filesystem::path& folder, const ReportChoices& choices);

}  // namespace scree
