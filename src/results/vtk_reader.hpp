// Reads back the VTK files that vtk.hpp and vtk_collection.hpp write, and no others.
#pragma once

#include <cstring>
#include <vector>

#include "src/results/mapped_file.hpp"
#include "src/results/vtk.hpp"

namespace scree::vtk {

/// A view of an array within a mapped file. It need not be aligned.
template <class Value>
class StoredArray {
 public:
  StoredArray() = default;
  explicit StoredArray(std::string_view bytes) : bytes_(bytes) {}

  [[nodiscard]] std::size_t size() const { return bytes_.size() / sizeof(Value); }
  Value operator[](std::size_t i) const {
    Value value;
    std::memcpy(&value, bytes_.data() + i * sizeof(Value), sizeof(Value));
    return value;
  }

 private:
  std::string_view bytes_;
};

/// A .vtp or .vti file opened for reading. Its members throw an InputError that names the file.
class StoredDataSet {
 public:
  explicit StoredDataSet(std::filesystem::path path);

  [[nodiscard]] std::size_t points() const { return points_; }
  /// The number of cells of an image, or of triangles of a surface.
  [[nodiscard]] std::size_t cells() const;
  [[nodiscard]] std::string_view bytes() const { return file_.bytes(); }

  [[nodiscard]] bool has_array(std::string_view name) const;
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Returns the named array, which must hold `count` values. Valid while this data set lives.
  template <class Value>
  [[nodiscard]] StoredArray<Value> array(std::string_view name, std::size_t count) const {
    return StoredArray<Value>(block(name, count * sizeof(Value)));
  }

  [[noreturn]] void refuse(std::string_view damage) const;

 private:
  [[nodiscard]] std::string_view block(std::string_view name, std::size_t size) const;

  std::filesystem::path path_;
  MappedFile file_;
  std::string_view head_;
  std::string_view data_;
  std::size_t points_ = 0;
};

/// One entry of a .pvd file.
struct CollectionEntry {
  double time = 0;
  std::string file;  ///< relative to the collection
};

/// The entries of a .pvd file, except one that a run has only partly written. Throws InputError.
std::vector<CollectionEntry> read_collection(const std::filesystem::path& path);

}  // namespace scree::vtk
