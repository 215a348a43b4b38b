// An NFS client caches whole pages, so two machines that write neighbouring bytes of one file can
// undo each other's work. MPI-IO knows each file system's remedy: on NFS, Open MPI holds a lock
// around every write, which makes the client refresh its cache before and flush it after.
//
// Only blocking, independent writes of one range are used. Open MPI holds the lock of a nonblocking
// write until its rank next calls MPI, which would stall all other ranks, and a collective write
// may read and rewrite the gaps between its ranges. Each rank opens the file on MPI_COMM_SELF, so
// that one which fails or unwinds alone waits for no other.
#include "comm/open_file.hpp"

#include <fcntl.h>
#include <mpi.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include "comm/communicator.hpp"
#include "kernels/failure.hpp"

namespace scree {

struct OpenFile::MpiHandle {
  MPI_File file = MPI_FILE_NULL;
};

void fail_to_write(const std::filesystem::path& path, const std::string& cause) {
  const std::filesystem::path name =
      path.extension() == partial_suffix ? path.parent_path() / path.stem() : path;
  throw RunError(name.string() + ": cannot be written: " + cause);
}

void fail_to_write(const std::filesystem::path& path, int error) {
  fail_to_write(path, std::generic_category().message(error));
}

OpenFile::OpenFile(std::filesystem::path path, Mode mode)
    : path_(std::move(path)),
      descriptor_(open(path_.c_str(),
                       O_WRONLY | O_CLOEXEC | (mode == Mode::create ? O_CREAT | O_TRUNC : 0),
                       0666)) {
  if (descriptor_ < 0) fail_to_write(path_, errno);
}

OpenFile::~OpenFile() {
  if (mpi_ && is_mpi_running()) MPI_File_close(&mpi_->file);
  if (descriptor_ >= 0) ::close(descriptor_);
}

void OpenFile::use_mpi_io() {
  // ROMIO reads what precedes a colon as the name of a file system, and Open MPI 4 copies a path
  // into a buffer of 256 bytes. Such a file is named by its descriptor.
  constexpr std::size_t longest_path = 200;
  std::string name = path_.string();
  if (name.size() > longest_path || name.find(':') != std::string::npos)
    name = "/proc/self/fd/" + std::to_string(descriptor_);
  auto handle = std::make_unique<MpiHandle>();
  check_mpi(
      MPI_File_open(MPI_COMM_SELF, name.c_str(), MPI_MODE_WRONLY, MPI_INFO_NULL, &handle->file));
  MPI_File_set_errhandler(handle->file, MPI_ERRORS_RETURN);
  mpi_ = std::move(handle);
}

void OpenFile::write_at(std::uint64_t offset, std::string_view bytes) const {
  if (!mpi_) return write_directly(offset, bytes);
  constexpr std::size_t most_bytes = 1U << 30U;  // MPI counts them in an int
  for (std::size_t done = 0; done < bytes.size(); done += most_bytes)
    write_through_mpi(offset + done, bytes.substr(done, most_bytes));
}

void OpenFile::write_directly(std::uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written =
        pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (written < 0 && errno == EINTR) continue;
    if (written <= 0) fail_to_write(path_, written < 0 ? errno : ENOSPC);
    bytes.remove_prefix(written);
    offset += written;
  }
}

void OpenFile::write_through_mpi(std::uint64_t offset, std::string_view bytes) const {
  const int count = static_cast<int>(bytes.size());
  MPI_Status status{};
  const int code = MPI_File_write_at(mpi_->file, static_cast<MPI_Offset>(offset), bytes.data(),
                                     count, MPI_BYTE, &status);
  int written = 0;
  if (code == MPI_SUCCESS) MPI_Get_count(&status, MPI_BYTE, &written);
  if (written == count) return;
  // Open MPI reports a full disk only by a short count. The file is lost either way, and the same
  // write without MPI shows the cause.
  write_directly(offset, bytes);
  check_mpi(code);
  fail_to_write(path_, "MPI-IO wrote " + std::to_string(written) + " of " + std::to_string(count) +
                           " bytes. It may need file locks that this file system lacks");
}

void OpenFile::synchronize() const {
  const int code = mpi_ ? MPI_File_sync(mpi_->file) : MPI_SUCCESS;
  if (fsync(descriptor_) != 0 && errno != EINVAL) fail_to_write(path_, errno);
  check_mpi(code);
}

void OpenFile::drop_from_cache() const { posix_fadvise(descriptor_, 0, 0, POSIX_FADV_DONTNEED); }

void OpenFile::close() {
  const int code = mpi_ ? MPI_File_close(&std::exchange(mpi_, nullptr)->file) : MPI_SUCCESS;
  if (::close(std::exchange(descriptor_, -1)) != 0 && errno != EINTR) fail_to_write(path_, errno);
  check_mpi(code);
}

void OpenFile::check_mpi(int code) const {
  if (code == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  fail_to_write(path_, std::string("MPI-IO says: ") + text.data());
}

}  // namespace scree
