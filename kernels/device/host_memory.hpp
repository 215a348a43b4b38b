// Memory for the arrays of a CPU. Any thread may call these.
//
// A large array is a mapping of its own, in huge pages. So it leaves no hole in the heap, takes no
// memory for room that it has not used, and is never there twice while it grows.
#pragma once

#include <cstddef>

namespace scree::host_memory {

/// Aligned to a cache line, and not initialised.
[[nodiscard]] void* allocate(std::size_t bytes);
void release(void* memory, std::size_t bytes);
/// Copies the first `used` of the `from_bytes` that were allocated at `from`, and loses them there.
void move(void* to, void* from, std::size_t from_bytes, std::size_t used);

}  // namespace scree::host_memory
