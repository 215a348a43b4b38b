// The options of a run that are not part of its scene.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace scree {

struct DeviceRequest {
  std::string device = "auto";     ///< as `--device` spells it
  int threads = 0;                 ///< 0 for this rank's share of the cores
  std::string transport = "auto";  ///< as `--transport` spells it
};

inline constexpr int most_threads = 1024;

/// Where a run writes its results, and what to do with those that are already there.
struct Destination {
  std::filesystem::path folder;  ///< if empty, nothing is written
  bool overwrite = false;
  bool resume = false;
};

/// A callback that reports a warning to the user.
using Warn = std::function<void(const std::string&)>;

/// A Warn that writes to the standard error.
void print_warning(const std::string& warning);

}  // namespace scree
