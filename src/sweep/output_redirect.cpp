#include "src/sweep/output_redirect.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "kernels/failure.hpp"

namespace scree {
namespace {

constexpr std::array redirected_streams{STDOUT_FILENO, STDERR_FILENO};

}  // namespace

OutputRedirect::OutputRedirect(const std::filesystem::path& file) {
  const int log = open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (log < 0) {
    const std::string cause = std::generic_category().message(errno);
    throw RunError(file.string() + ": cannot be written: " + cause);
  }
  std::fflush(nullptr);
  for (std::size_t i = 0; i < redirected_streams.size(); ++i) {
    before_[i] = dup(redirected_streams[i]);
    dup2(log, redirected_streams[i]);
  }
  close(log);
}

OutputRedirect::~OutputRedirect() {
  std::fflush(nullptr);
  for (std::size_t i = 0; i < redirected_streams.size(); ++i) {
    dup2(before_[i], redirected_streams[i]);
    close(before_[i]);
  }
}

}  // namespace scree
