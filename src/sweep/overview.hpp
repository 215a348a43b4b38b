// Gathers the cases of a sweep into one table and one page.
#pragma once

#include <filesystem>

#include "src/report/page.hpp"

namespace scree {

/// Writes sweep.csv and report.html from the current state of the cases. A case that cannot be read
/// is reported in both. Throws a Failure with the exit status of bad input.
void write_sweep_overview(const std::filesystem::path& folder, const ReportChoices& choices);

}  // namespace scree
