#include "comm/shared_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "comm/write_queue.hpp"
#include "kernels/failure.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;

/// Renaming onto a symbolic link would replace the link, and not the file that it stands for.
fs::path follow_link(fs::path path) {
  std::error_code error;
  if (!fs::is_symlink(path, error)) return path;
  const fs::path target = fs::canonical(path, error);
  return error ? path : target;
}

void require_plain_file_or_none(const fs::path& path) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(path, ignored);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    throw RunError(path.string() + ": cannot be written: it exists and is not a regular file");
  }
}

int open_folder_of(const fs::path& path) {
  return open((path.parent_path() / ".").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/// Makes a rename durable. Not every file system can, and the file is complete either way.
void synchronize_folder_of(const fs::path& path) {
  const int folder = open_folder_of(path);
  if (folder < 0) return;
  fsync(folder);
  close(folder);
}

/// An NFS client caches which file a name stood for, and that file may since have been renamed into
/// a finished result. Opening the folder makes the client ask the server again.
void refresh_folder_of(const fs::path& path) {
  const int folder = open_folder_of(path);
  if (folder >= 0) close(folder);
}

}  // namespace

SharedFile::SharedFile(fs::path path, const Communicator& ranks, Writers writers, Manner manner)
    : path_(follow_link(std::move(path))),
      partial_path_(fs::path(path_) += partial_suffix),
      ranks_(ranks),
      needs_mpi_io_(writers == Writers::all && ranks.size() > 1),
      manner_(manner) {
  ranks_.together([&] {
    if (!ranks_.is_root()) return;
    require_plain_file_or_none(path_);
    file_.emplace(partial_path_, OpenFile::Mode::create);
  });
  if (needs_mpi_io_) {
    open_created_file();
  } else if (manner == Manner::behind && ranks_.is_root()) {
    queue_ = std::make_unique<WriteQueue>(
        [this](std::uint64_t offset, std::string_view bytes) { write_now(offset, bytes); });
  }
}

void SharedFile::open_created_file() {
  try {
    refresh_folder_of(partial_path_);
    if (!file_) file_.emplace(partial_path_, OpenFile::Mode::extend);
    file_->use_mpi_io();
  } catch (const Failure& failure) {
    error_ = failure.what();
    if (!file_) error_ += ". All ranks must see the same folder";
  }
}

SharedFile::~SharedFile() {
  if (ranks_.is_root() && !partial_path_.empty()) unlink(partial_path_.c_str());
}

std::uint64_t SharedFile::append(std::string_view own_bytes) {
  const std::uint64_t offset = appended_ + ranks_.sum_before(own_bytes.size());
  write_at(offset, own_bytes);
  appended_ += ranks_.sum(own_bytes.size());
  return offset;
}

void SharedFile::write_at(std::uint64_t offset, std::string_view bytes) {
  if (queue_) return queue_->add(offset, bytes);
  write_now(offset, bytes);
}

bool SharedFile::has_caught_up() const {
  return ranks_.max(queue_ && !queue_->is_idle() ? 1 : 0) == 0;
}

void SharedFile::write_now(std::uint64_t offset, std::string_view bytes) {
  if (bytes.empty() || !error_.empty()) return;
  if (!file_) throw std::logic_error(path_.string() + " is for the first rank alone to write");
  try {
    file_->write_at(offset, bytes);
  } catch (const Failure& failure) {
    error_ = failure.what();
  }
}

void SharedFile::finish(const Check& check) {
  queue_.reset();
  ranks_.together([&] {
    if (!error_.empty()) throw RunError(error_);
    if (!file_) return;
    if (manner_ == Manner::durable) file_->synchronize();
    if (check) file_->drop_from_cache();
    file_->close();
  });
  if (check) ranks_.together([&] { check(partial_path_); });
  ranks_.together([&] {
    if (!ranks_.is_root()) return;
    if (std::rename(partial_path_.c_str(), path_.c_str()) != 0) fail_to_write(path_, errno);
    if (manner_ == Manner::durable) synchronize_folder_of(path_);
  });
  partial_path_.clear();
}

void replace_file(const fs::path& path, std::string_view text, const Communicator& ranks) {
  SharedFile file(path, ranks);
  file.append_once(text);
  file.finish();
}

}  // namespace scree
