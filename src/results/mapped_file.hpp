// A read-only memory map of a file: only the pages that are accessed are read from the disk.
#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

namespace scree {

/// A run replaces its results by renaming, so the mapped bytes stay unchanged while it goes on.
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
