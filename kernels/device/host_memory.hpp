// Memory for the arrays of a CPU.
#pragma once

#include <cstddef>
#include <mutex>
#include <vector>

namespace scree {

/// A rebuild frees its large arrays and asks for others of slightly different sizes. In the heap
/// they would leave holes, and the system would clear every page that it hands out again. So their
/// pages are kept, and moved to wherever the next array needs them.
class HostMemory {
 public:
  HostMemory() = default;
  ~HostMemory();
  HostMemory(const HostMemory&) = delete;
  HostMemory& operator=(const HostMemory&) = delete;

  /// Aligned to a cache line, and not initialised. Any thread may call these.
  [[nodiscard]] void* allocate(std::size_t bytes);
  void release(void* memory, std::size_t bytes);
  /// Unmaps the pages that it keeps.
  void trim();

 private:
  std::mutex mutex_;
  std::size_t pages_in_use_ = 0;
  std::vector<std::byte*> spare_pages_;
};

}  // namespace scree
