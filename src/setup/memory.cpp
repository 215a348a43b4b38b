#include "src/setup/memory.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <sstream>
#include <string>

namespace scree {
namespace {

constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

/// Reads a line such as "MemAvailable:  1024 kB".
std::optional<std::uint64_t> labelled_bytes(const char* path, const std::string& label) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::uint64_t kibibytes = 0;
    if (line.starts_with(label) && std::istringstream(line.substr(label.size())) >> kibibytes) {
      return kibibytes * 1024;
    }
  }
  return std::nullopt;
}

/// The least limit of a control group and its ancestors. Slurm sets it on the job, not the task.
std::uint64_t inherited_limit(const std::filesystem::path& mount, std::filesystem::path group,
                              const char* file_name) {
  std::uint64_t least = unlimited;
  for (group = group.relative_path();; group = group.parent_path()) {
    std::uint64_t limit = 0;
    if (std::ifstream(mount / group / file_name) >> limit) least = std::min(least, limit);
    if (group.empty()) return least;
  }
}

std::uint64_t control_group_limit() {
  std::uint64_t least = unlimited;
  std::ifstream file("/proc/self/cgroup");
  for (std::string line; std::getline(file, line);) {
    const std::string group = line.substr(line.find(':', line.find(':') + 1) + 1);
    if (line.starts_with("0::")) {
      least = std::min(least, inherited_limit("/sys/fs/cgroup", group, "memory.max"));
    } else if (line.find(":memory:") != std::string::npos) {
      least =
          std::min(least, inherited_limit("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
    }
  }
  return least;
}

std::uint64_t address_space_left() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return unlimited;
  const std::uint64_t used = labelled_bytes("/proc/self/status", "VmSize:").value_or(0);
  return limit.rlim_cur > used ? limit.rlim_cur - used : 0;
}

}  // namespace

std::uint64_t available_memory() { return available_memory_each(1); }

std::uint64_t available_memory_each(int processes) {
  const std::uint64_t machine =
      labelled_bytes("/proc/meminfo", "MemAvailable:").value_or(unlimited);
  // Each process has an address space of its own.
  return std::min(std::min(machine, control_group_limit()) / processes, address_space_left());
}

std::uint64_t peak_resident_bytes() {
  // getrusage also counts the memory of the process that started this one, so it is only a
  // fallback.
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return labelled_bytes("/proc/self/status", "VmHWM:")
      .value_or(static_cast<std::uint64_t>(usage.ru_maxrss) * 1024);
}

}  // namespace scree
