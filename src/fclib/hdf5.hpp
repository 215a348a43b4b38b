// The subset of HDF5 that FCLib's files need: groups that hold arrays of numbers, and strings.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace scree {

/// Owns an HDF5 identifier, and releases it when destroyed.
class Hdf5Handle {
 public:
  explicit Hdf5Handle(std::int64_t id) : id_(id) {}
  ~Hdf5Handle();
  Hdf5Handle(const Hdf5Handle&) = delete;
  Hdf5Handle& operator=(const Hdf5Handle&) = delete;

  operator std::int64_t() const { return id_; }

 private:
  std::int64_t id_;
};

/// Reads datasets by their absolute paths within the file. Throws InputError.
class Hdf5Reader {
 public:
  explicit Hdf5Reader(const std::filesystem::path& file);

  [[nodiscard]] bool has(const std::string& path) const;
  /// A dataset's numbers as a flat list of doubles, whatever their type and shape in the file.
  [[nodiscard]] std::vector<double> numbers(const std::string& path) const;
  [[noreturn]] void refuse(const std::string& path, const std::string& cause) const;

 private:
  std::string name_;
  Hdf5Handle file_;
};

/// Makes a file in memory, whose bytes depend on its contents alone. Throws RunError.
class Hdf5Writer {
 public:
  Hdf5Writer();

  void put(const std::string& path, std::span<const double> numbers) const;
  void put(const std::string& path, std::span<const int> numbers) const;
  void put(const std::string& path, int number) const {
    put(path, std::span<const int>(&number, 1));
  }
  void put_text(const std::string& path, const std::string& text) const;
  [[nodiscard]] std::string bytes() const;

 private:
  void write(const std::string& path, std::int64_t type, std::int64_t space,
             const void* data) const;

  Hdf5Handle file_;
};

}  // namespace scree
