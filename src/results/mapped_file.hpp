// A file's bytes, read from the disk only where they are looked at.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

namespace scree {

/// Results are replaced by renaming, so the bytes stay as they were even if a run goes on.
class MappedFile {
 public:
  /// Throws an InputError that names the file.
  explicit MappedFile(const std::filesystem::path& path);

  /// Valid while this or a copy of it lives.
  [[nodiscard]] std::string_view bytes() const { return {start_.get(), size_}; }

 private:
  std::shared_ptr<char> start_;
  std::size_t size_ = 0;
};

}  // namespace scree
