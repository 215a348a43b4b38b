// A lock between processes (flock). The system releases it when its process ends, even by a crash.
#pragma once

#include <cstdint>
#include <filesystem>

namespace scree {

/// On a file system without locks, as on some clusters, every lock is granted.
class FileLock {
 public:
  enum class LockMode : std::uint8_t {
    exclusive,          ///< not granted if anyone else holds the lock
    shared,             ///< not granted if someone holds it exclusively
    exclusive_waiting,  ///< exclusive, but waits until the lock is free
  };

  /// Makes the file if it is missing. Throws InputError if it cannot be written.
  FileLock(const std::filesystem::path& file, LockMode mode);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  [[nodiscard]] bool is_granted() const { return is_granted_; }

 private:
  int descriptor_;
  bool is_granted_ = false;
};

}  // namespace scree
