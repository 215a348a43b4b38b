// VTK's list of data sets over time (.pvd).
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace scree::vtk {

/// Writes a .pvd file, which is valid after each addition. It is used by one process, and appends
/// to a file that exists. Its members throw RunError.
class Collection {
 public:
  explicit Collection(std::filesystem::path path) : path_(std::move(path)) {}

  /// `file` is relative to the collection.
  void add(double time, const std::string& file);
  /// Drops the entries after `time`.
  void rewind(double time);

 private:
  std::filesystem::path path_;
  std::uint64_t entries_end_ = 0;  ///< 0 until the file has been looked at
};

}  // namespace scree::vtk
