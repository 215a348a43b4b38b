// Runs another program, with no shell between.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace scree {

struct ChildOutcome {
  bool has_succeeded = false;
  std::string last_line;  ///< of its standard error
};

/// Waits for it to end in `folder`. The first of the `words` is looked for on the PATH, and the
/// result is empty if it is not there. Throws RunError.
std::optional<ChildOutcome> run_child(std::vector<std::string> words,
                                      const std::filesystem::path& folder = ".");

}  // namespace scree
