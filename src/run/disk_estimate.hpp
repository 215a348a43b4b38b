// How much a run will write, worked out before it starts.
#pragma once

#include <string>
#include <vector>

#include "src/step/model.hpp"

namespace scree {

struct DiskUse {
  const char* output;  ///< such as "frames"
  double bytes;
};

/// The bytes of each enabled output from the simulated time `from` to `time.end`, largest first. It
/// assumes dense contact, and full precision for every number in a text file. The checkpoint counts
/// twice, since a new one is complete before the old one is removed.
std::vector<DiskUse> estimate_disk(const Model& model, double from = 0);

double total_bytes(const std::vector<DiskUse>& uses);

/// Such as "2.6 TB".
std::string describe_bytes(double bytes);
/// Such as "2.6 TB (frames 2.6 TB, checkpoints 28 GB)".
std::string describe_disk(const std::vector<DiskUse>& uses);

}  // namespace scree
