// summary.json: the state of a run in a few numbers.
#pragma once

#include <string>

#include "src/step/report.hpp"

namespace scree {

std::string summary_json(const StepReport& report, const Summary& summary);

}  // namespace scree
