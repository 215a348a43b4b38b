#include "src/results/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "kernels/failure.hpp"

namespace scree {

FileLock::FileLock(const std::filesystem::path& file, LockMode mode)
    : descriptor_(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) {
    const std::string cause = std::generic_category().message(errno);
    throw InputError(file.parent_path().string(), "the folder cannot be written: " + cause);
  }
  const int kind = mode == LockMode::shared ? LOCK_SH : LOCK_EX;
  const int patience = mode == LockMode::exclusive_waiting ? 0 : LOCK_NB;
  is_granted_ = flock(descriptor_, kind | patience) == 0 || errno != EWOULDBLOCK;
}

FileLock::~FileLock() { close(descriptor_); }

}  // namespace scree
