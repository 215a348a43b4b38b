#include "src/setup/given_ids.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/failure.hpp"
#include "src/setup/redistribute.hpp"
#include "src/setup/shuffle.hpp"

namespace scree {
namespace {

constexpr BodyId id_limit = BodyId{1} << 62U;

std::string row_of(const GivenId& given, const Scene& scene) {
  const auto& file = std::get<GrainFile>(scene.grains[given.group].source);
  return fmt::format("{}:{}", file.path.string(), given.line);
}

InputError bad_id(const GivenId& given, const Scene& scene, const std::string& fault) {
  const GrainsTable& table = scene.grains[given.group];
  return {table.place, fmt::format("the id {} at {} {}. Change it, or set `keep_ids = false` in "
                                   "grains.{} to number its grains afresh",
                                   given.id, row_of(given, scene), fault, table.name)};
}

/// The first two uses of the lowest id that is repeated on each rank, in ascending order.
std::vector<GivenId> gather_repeats(const std::vector<GivenId>& sorted, const Communicator& ranks) {
  const auto same_id = [](const GivenId& a, const GivenId& b) { return a.id == b.id; };
  const auto repeat = std::adjacent_find(sorted.begin(), sorted.end(), same_id);
  std::vector<GivenId> repeats;
  if (repeat != sorted.end()) repeats.assign(repeat, repeat + 2);
  repeats = ranks.concatenate(repeats);
  std::sort(repeats.begin(), repeats.end());
  return repeats;
}

}  // namespace

BodyId check_given_ids(std::vector<GivenId> ids, const Scene& scene, const Communicator& ranks) {
  if (ranks.sum(ids.size()) == 0) return 0;

  // Equal ids go to the same rank. Hashing spreads them evenly, whatever their pattern.
  redistribute(ids, ranks, [&](const GivenId& given) { return scramble(given.id) % ranks.size(); });
  std::sort(ids.begin(), ids.end());
  if (const std::vector<GivenId> repeats = gather_repeats(ids, ranks); !repeats.empty()) {
    throw bad_id(repeats[1], scene,
                 fmt::format("is taken by grains.{} at {}", scene.grains[repeats[0].group].name,
                             row_of(repeats[0], scene)));
  }

  const std::vector<GivenId> lasts = ranks.all_gather(ids.empty() ? GivenId{} : ids.back());
  const GivenId largest = *std::max_element(lasts.begin(), lasts.end());
  if (largest.id >= id_limit) throw bad_id(largest, scene, "is not below 2^62");
  return largest.id + 1;
}

}  // namespace scree
