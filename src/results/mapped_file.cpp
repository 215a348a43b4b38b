#include "src/results/mapped_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>

#include "kernels/failure.hpp"

namespace scree {

MappedFile::MappedFile(const std::filesystem::path& path) {
  const auto refuse = [&](int code) {
    throw InputError(path.string(),
                     "the file cannot be read: " + std::generic_category().message(code));
  };
  std::error_code error;
  static_cast<void>(std::filesystem::file_size(path, error));  // refuses folders and pipes
  if (error) refuse(error.value());

  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) refuse(errno);
  size_ = static_cast<std::size_t>(lseek(descriptor, 0, SEEK_END));
  void* start = size_ == 0 ? nullptr : mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor, 0);
  const int code = errno;
  close(descriptor);
  if (start == MAP_FAILED) refuse(code);
  if (start == nullptr) return;
  start_.reset(static_cast<char*>(start), [size = size_](char* bytes) { munmap(bytes, size); });
}

}  // namespace scree
