// How much memory a run may take, and has taken.
#pragma once

#include <cstdint>

namespace scree {

/// The bytes that this process could still take: the least of what the machine has available, its
/// control group's limit, and what is left of its address space.
std::uint64_t available_memory();

/// This process's part of the available memory, if `processes` on this machine take equal shares.
std::uint64_t available_memory_each(int processes);

/// The peak resident set size of this process.
std::uint64_t peak_resident_bytes();

}  // namespace scree
