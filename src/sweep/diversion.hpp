// Redirects a case's output, so that cases running side by side do not interleave on the terminal.
#pragma once

#include <array>
#include <filesystem>

namespace scree {

/// While it exists, the process's standard output and error are appended to a file.
class OutputDiversion {
 public:
  /// Throws RunError.
  explicit OutputDiversion(const std::filesystem::path& file);
  ~OutputDiversion();
  OutputDiversion(const OutputDiversion&) = delete;
  OutputDiversion& operator=(const OutputDiversion&) = delete;

 private:
  std::array<int, 2> before_{};
};

}  // namespace scree
