// Runs another program directly, without a shell.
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

/// Runs the command `words` in `folder`, and waits for it to end. Returns nothing if the program,
/// which is the first word, is not on the PATH. Throws RunError.
std::optional<ChildOutcome> run_child(std::vector<std::string> words,
                                      const std::filesystem::path& folder = ".");

}  // namespace scree
