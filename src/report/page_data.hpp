// Puts a run into the form that the page's scripts read.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "src/report/findings.hpp"

namespace scree {

struct PictureRequest {
  int count = 0;
  int width = 0;
  int height = 0;
  int threads = 0;  ///< 0 for one per core
};

struct PageDetail {
  PictureRequest pictures;
  bool has_points = true;  ///< without them, a curve is its last, mean, lowest and highest value
};

/// A run's summary, curves, pictures and findings. If the pictures fail, that adds a finding.
nlohmann::json page_data_of(const RunRecord& run, const PageDetail& detail);

nlohmann::json page_data_of(const Finding& finding);

}  // namespace scree
