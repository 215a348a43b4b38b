// Refuses a scene that is too big, before its grains are made.
#pragma once

#include <string>

#include "comm/communicator.hpp"
#include "kernels/bodies/grain.hpp"

namespace scree {

/// The memory that a run in dense contact needs for each grain, on the CPU or the GPU.
inline constexpr std::uint64_t bytes_per_grain = 750;
/// The host memory for each grain of a run on a GPU. The host holds the grains only while it places
/// or writes them: two copies at most, and a key to sort or partition them by.
inline constexpr std::uint64_t host_bytes_beside_a_gpu = 2 * sizeof(Grain) + 32;

/// Counts a scene's grains against the number that fit in the memory of all ranks.
class GrainBudget {
 public:
  /// Collective. Ranks get equal shares of the grains, so the one with the least memory decides.
  explicit GrainBudget(const Communicator& ranks, std::uint64_t host_bytes = bytes_per_grain);

  /// Accounts for `count` more grains in the scene. Throws InputError if they do not fit.
  void spend(std::uint64_t count, const std::string& place) {
    if (count > capacity_ - spent_) refuse(count, place);
    spent_ += count;
  }

  [[nodiscard]] std::uint64_t capacity() const { return capacity_; }

 private:
  [[noreturn]] void refuse(std::uint64_t count, const std::string& place) const;

  std::uint64_t host_bytes_;  ///< for each grain
  std::uint64_t bytes_per_rank_;
  std::uint64_t capacity_;
  std::uint64_t spent_ = 0;
};

}  // namespace scree
