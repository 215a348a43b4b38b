// Keeps what cases print from running together on the terminal.
#pragma once

#include <array>
#include <filesystem>

namespace scree {

/// While it lives, the process's standard output and error are added to a file.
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
