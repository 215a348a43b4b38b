#include "kernels/device/host_memory.hpp"

#include <sys/mman.h>

#include <memory>
#include <new>

namespace scree {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20U;
/// Each moved page is a mapping of its own, and Linux allows a process about 65,000.
constexpr std::size_t most_moved_pages = 32'768;
constexpr std::size_t least_mapped_bytes = 2 * huge_page;
constexpr std::align_val_t cache_line{64};

std::size_t in_whole_pages(std::size_t bytes) {
  return (bytes + huge_page - 1) / huge_page * huge_page;
}

/// Fresh pages that begin at a multiple of `huge_page`.
std::byte* map_aligned(std::size_t bytes) {
  std::size_t room = bytes + huge_page;
  void* start = mmap(nullptr, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  void* cursor = start;
  auto* aligned = static_cast<std::byte*>(std::align(huge_page, bytes, cursor, room));
  if (aligned != start) munmap(start, aligned - static_cast<std::byte*>(start));
  munmap(aligned + bytes, room - bytes);
  madvise(aligned, bytes, MADV_HUGEPAGE);
  return aligned;
}

}  // namespace

HostMemory::~HostMemory() { trim(); }

void HostMemory::trim() {
  const std::lock_guard lock(mutex_);
  for (std::byte* page : spare_pages_) munmap(page, huge_page);
  spare_pages_.clear();
}

void* HostMemory::allocate(std::size_t bytes) {
  if (bytes < least_mapped_bytes) return operator new(bytes, cache_line);
  std::byte* memory = map_aligned(in_whole_pages(bytes));
  const std::lock_guard lock(mutex_);
  pages_in_use_ += in_whole_pages(bytes) / huge_page;
  for (std::size_t at = 0; at < bytes && !spare_pages_.empty(); at += huge_page) {
    if (mremap(spare_pages_.back(), huge_page, huge_page, MREMAP_MAYMOVE | MREMAP_FIXED,
               memory + at) == MAP_FAILED) {
      throw std::bad_alloc();
    }
    spare_pages_.pop_back();
  }
  return memory;
}

void HostMemory::release(void* memory, std::size_t bytes) {
  if (bytes < least_mapped_bytes) return operator delete(memory, cache_line);
  const std::lock_guard lock(mutex_);
  for (std::size_t at = 0; at < bytes; at += huge_page) {
    std::byte* page = static_cast<std::byte*>(memory) + at;
    if (--pages_in_use_ + spare_pages_.size() < most_moved_pages) {
      spare_pages_.push_back(page);
    } else {
      munmap(page, huge_page);
    }
  }
}

}  // namespace scree
