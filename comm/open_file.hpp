// A file that one process has open for writing.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace scree {

/// The suffix of a file that is still being written.
inline constexpr std::string_view partial_suffix = ".partial";

/// Throws the RunError for a file that cannot be written. The message omits `partial_suffix`.
[[noreturn]] void fail_to_write(const std::filesystem::path& path, const std::string& cause);
/// The same for a value of `errno`.
[[noreturn]] void fail_to_write(const std::filesystem::path& path, int error);

/// An open file. Its members throw a RunError that names the file and the cause, so they belong
/// inside `Communicator::together`.
class OpenFile {
 public:
  enum class Mode { create, extend };

  OpenFile(std::filesystem::path path, Mode mode);
  ~OpenFile();
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;

  /// For a file that other ranks write too: from here on it is written through MPI-IO, so only the
  /// thread that calls MPI may use it. This does not communicate.
  void use_mpi_io();

  void write_at(std::uint64_t offset, std::string_view bytes) const;
  /// Waits until what was written would survive a loss of power.
  void synchronize() const;
  /// Evicts the file from the page cache, so that the next reader on this machine reads the disk.
  /// Call it after `synchronize`.
  void drop_from_cache() const;
  /// Closes the file. Network file systems may report a full disk only here.
  void close();

 private:
  struct MpiHandle;

  void write_directly(std::uint64_t offset, std::string_view bytes) const;
  void write_through_mpi(std::uint64_t offset, std::string_view bytes) const;
  void check_mpi(int code) const;

  std::filesystem::path path_;
  int descriptor_;
  std::unique_ptr<MpiHandle> mpi_;
};

}  // namespace scree
