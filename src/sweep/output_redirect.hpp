// Redirects a case's output, so that cases running side by side do not interleave on the terminal.
#pragma once

#include <array>
#include <filesystem>

namespace scree {

/// While it exists, the process's standard output and error are appended to a file.
class OutputRedirect {
 public:
  /// Throws RunError.
  explicit OutputRedirect(const std::filesystem::path& file);
  ~OutputRedirect();
  OutputRedirect(const OutputRedirect&) = delete;
  OutputRedirect& operator=(const OutputRedirect&) = delete;

 private:
  std::array<int, 2> before_{};
};

}  // namespace scree
