// A lock between processes, which the system drops when its process ends, however that ends.
#pragma once

#include <cstdint>
#include <filesystem>

namespace scree {

/// On a file system without locks, as on some clusters, every one is granted.
class FileLock {
 public:
  enum class Manner : std::uint8_t {
    alone,    ///< not granted if anyone holds it
    shared,   ///< not granted if someone holds it alone
    in_turn,  ///< alone, after waiting for the others
  };

  /// Makes the file if it is missing. Throws InputError if it cannot be written.
  FileLock(const std::filesystem::path& file, Manner manner);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  [[nodiscard]] bool is_granted() const { return is_granted_; }

 private:
  int descriptor_;
  bool is_granted_ = false;
};

}  // namespace scree
