// What the reader of a run should know before trusting it, in plain words.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "src/report/run_record.hpp"

namespace scree {

struct Finding {
  enum class Severity : std::uint8_t { error, warning, note };

  Severity severity = Severity::warning;
  std::string title;  ///< has no numbers, so that the cases of a sweep can share it
  std::string text;
  std::string advice;
};

/// The findings of a run, the most severe first.
std::vector<Finding> findings_of(const RunRecord& run);

/// The finding for a run that has ended with an error.
Finding finding_of_failure(const std::string& cause);

}  // namespace scree
