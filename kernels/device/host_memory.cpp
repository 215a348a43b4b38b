#include "kernels/device/host_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <new>

namespace scree::host_memory {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20U;
constexpr std::size_t least_mapped_bytes = huge_page;
constexpr std::align_val_t cache_line{64};

std::size_t in_whole_pages(std::size_t bytes) {
  const auto page = static_cast<std::size_t>(getpagesize());
  return (bytes + page - 1) / page * page;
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

void* allocate(std::size_t bytes) {
  if (bytes < least_mapped_bytes) return operator new(bytes, cache_line);
  return map_aligned(in_whole_pages(bytes));
}

void release(void* memory, std::size_t bytes) {
  if (bytes < least_mapped_bytes) return operator delete(memory, cache_line);
  munmap(memory, bytes);
}

void move(void* to, void* from, std::size_t from_bytes, std::size_t used) {
  // A page at a time, so that the two together never take more memory than one.
  const bool is_mapped = from_bytes >= least_mapped_bytes;
  for (std::size_t at = 0; at < used; at += huge_page) {
    std::byte* piece = static_cast<std::byte*>(from) + at;
    const std::size_t size = std::min(used - at, huge_page);
    std::memcpy(static_cast<std::byte*>(to) + at, piece, size);
    if (is_mapped) madvise(piece, size, MADV_DONTNEED);
  }
}

}  // namespace scree::host_memory
