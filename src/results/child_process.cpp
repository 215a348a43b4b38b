#include "src/results/child_process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "comm/launcher.hpp"
#include "kernels/failure.hpp"

namespace scree {
namespace {

std::string last_line_from(int pipe) {
  std::string text;
  std::array<char, 4096> piece{};
  for (ssize_t size = 0; (size = read(pipe, piece.data(), piece.size())) != 0;) {
    if (size < 0 && errno != EINTR) break;
    if (size > 0) text.append(piece.data(), size);
  }
  text.erase(text.find_last_not_of("\r\n") + 1);
  return text.empty() ? "it gave no reason" : text.substr(text.rfind('\n') + 1);
}

}  // namespace

std::optional<ChildOutcome> run_child(std::vector<std::string> words,
                                      const std::filesystem::path& folder) {
  const auto failure = [program = words.front()](int error) {
    return RunError(program + " cannot be started: " + std::generic_category().message(error));
  };
  // posix_spawn can change the folder only from glibc 2.29 on, and many clusters have 2.28.
  constexpr int not_found_by_env = 127;
  words.insert(words.begin(), {"/usr/bin/env", "--chdir=" + folder.string()});
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw failure(errno);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawn(&child, arguments.front(), &actions, nullptr, arguments.data(),
                                environment_without_launcher().data());
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string last_line = last_line_from(ends[0]);
  close(ends[0]);
  if (error != 0) throw failure(error);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (WIFEXITED(status) && WEXITSTATUS(status) == not_found_by_env) return std::nullopt;
  return ChildOutcome{WIFEXITED(status) && WEXITSTATUS(status) == 0, std::move(last_line)};
}

}  // namespace scree
