#include "src/setup/grain_budget.hpp"

#include <fmt/format.h>

#include "kernels/failure.hpp"
#include "src/setup/memory.hpp"

namespace scree {
namespace {

/// Leaves room in a 32-bit Index for the contacts of a dense bed.
constexpr std::uint64_t most_grains_per_rank = std::uint64_t{1} << 29U;

}  // namespace

GrainBudget::GrainBudget(const Communicator& ranks, std::uint64_t host_bytes)
    : host_bytes_(host_bytes),
      bytes_per_rank_(ranks.min(available_memory_each(ranks.local_size()))),
      capacity_(min(bytes_per_rank_ / host_bytes_, most_grains_per_rank) * ranks.size()) {}

void GrainBudget::refuse(std::uint64_t count, const std::string& place) const {
  const double grains = static_cast<double>(spent_) + static_cast<double>(count);
  if (bytes_per_rank_ / host_bytes_ >= most_grains_per_rank) {
    throw InputError(
        place, fmt::format("the scene has at least {:.0f} grains, but the memory of one rank can "
                           "index at most {}. Use fewer grains, or more ranks",
                           grains, most_grains_per_rank));
  }
  const auto gigabytes = [&](double many) { return many * static_cast<double>(host_bytes_) / 1e9; };
  throw InputError(
      place,
      fmt::format("the scene has at least {:.0f} grains, which need {:.2f} GB of memory, "
                  "but {:.2f} GB is available: enough for {}. Use fewer grains, or more machines",
                  grains, gigabytes(grains), gigabytes(static_cast<double>(capacity_)), capacity_));
}

}  // namespace scree
