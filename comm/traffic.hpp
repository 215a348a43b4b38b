// Counts what this process has handed to MPI.
#pragma once

#include <cstdint>

namespace scree {

struct Traffic {
  std::uint64_t messages = 0;     ///< halo messages, each to one other rank
  std::uint64_t bytes = 0;        ///< the bytes in those messages
  std::uint64_t exchanges = 0;    ///< rounds of such messages
  std::uint64_t collectives = 0;  ///< operations in which all ranks take part
  std::uint64_t overlapped = 0;   ///< the collectives that are non-blocking
  std::uint64_t neighbours = 0;   ///< the most ranks that one round went to
  // These two come from a GPU's GpuCounts, and are filled in for the summary.
  std::uint64_t launches = 0;
  std::uint64_t host_waits = 0;  ///< waits of the host that leave the GPU idle
};

/// This process's counts. Only the thread that calls MPI may use them.
inline Traffic& traffic() {
  static Traffic counted;
  return counted;
}

}  // namespace scree
