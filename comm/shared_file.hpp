// Files that all ranks write at once, each its own part.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "comm/communicator.hpp"
#include "comm/open_file.hpp"

namespace scree {

class WriteQueue;

/// A file that is written under a temporary name. `finish` renames it, replacing any file of its
/// name, so a reader never sees half of it. All members but `write_at` and `appended` are
/// collective, and throw a Failure on all ranks.
class SharedFile {
 public:
  enum class Writers : std::uint8_t {
    root,
    all,  ///< through MPI-IO, if there is more than one rank
  };
  enum class Manner : std::uint8_t {
    plain,
    behind,   ///< a thread writes while the caller goes on, unless the file needs MPI-IO
    durable,  ///< `finish` waits until the file would survive a loss of power
  };
  /// Reads the closed file on each rank, without communicating, and throws a Failure if it is
  /// wrong.
  using Check = std::function<void(const std::filesystem::path&)>;

  SharedFile(std::filesystem::path path, const Communicator& ranks, Writers writers = Writers::root,
             Manner manner = Manner::plain);
  ~SharedFile();
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;

  /// Adds each rank's bytes after all that was appended before, in the order of the ranks. Returns
  /// where this rank's begin.
  std::uint64_t append(std::string_view own_bytes);
  /// As `append`, for bytes that all ranks know, and that the file is to hold once.
  void append_once(std::string_view bytes) { append(ranks_.is_root() ? bytes : ""); }
  /// The number of bytes that all ranks have appended so far.
  [[nodiscard]] std::uint64_t appended() const { return appended_; }
  /// Writes at an offset. An error is deferred to `finish`, so that this rank stays in step with
  /// the others until then.
  void write_at(std::uint64_t offset, std::string_view bytes);
  /// Whether the background threads of all ranks are idle, so that `finish` would not wait for
  /// them.
  [[nodiscard]] bool has_caught_up() const;
  /// Closes, checks and renames the file. A file that fails the check replaces nothing.
  void finish(const Check& check = {});

 private:
  void open_created_file();
  void write_now(std::uint64_t offset, std::string_view bytes);

  std::filesystem::path path_;
  std::filesystem::path partial_path_;
  Communicator ranks_;
  std::optional<OpenFile> file_;
  std::uint64_t appended_ = 0;
  std::string error_;
  bool needs_mpi_io_;
  Manner manner_;
  std::unique_ptr<WriteQueue> queue_;  ///< last, so that its thread ends first
};

/// Collective. Atomically replaces a file by text that the root knows.
void replace_file(const std::filesystem::path& path, std::string_view text,
                  const Communicator& ranks);

}  // namespace scree
