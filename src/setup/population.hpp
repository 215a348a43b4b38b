// Creates a scene's grains and distributes them among the ranks.
#pragma once

#include <span>
#include <vector>

#include "comm/communicator.hpp"
#include "decomposition/cuts.hpp"
#include "kernels/bodies/grain.hpp"
#include "src/scene/scene.hpp"
#include "src/setup/grain_budget.hpp"

namespace scree {

/// Totals for the grains of one table, over all ranks.
struct GroupCensus {
  std::uint64_t count = 0;
  double mass = 0;
  double min_radius = infinity;
  double max_radius = 0;
};

/// Totals for the initial state. They have the same bits on any number of ranks.
struct Census {
  std::vector<GroupCensus> groups;  ///< one for each of `Scene::grains`
  Box bounds;                       ///< of the grains' centres
  double max_speed = 0;
  BodyId first_body_id = 0;  ///< named bodies are numbered from here, after the grains

  [[nodiscard]] std::uint64_t grain_count() const {
    std::uint64_t count = 0;
    for (const GroupCensus& group : groups) count += group.count;
    return count;
  }
};

/// This rank's initial grains, with the domain decomposition and the totals over all ranks.
struct Population {
  std::vector<Grain> grains;  ///< those in this rank's box
  Cuts cuts;
  Census census;
  std::vector<std::string> warnings;  ///< about the files
};

/// Grains that a scene takes over from an earlier run.
struct InheritedGrains {
  std::span<const Grain> grains;  ///< this rank's share, which need not lie in its box
  std::vector<bool> tables;       ///< for each of `Scene::grains`, whether its grains are inherited
  BodyId first_unused_id = 0;
};

/// Collective. The census and the cuts include the inherited grains, but `grains` does not. Throws
/// InputError for a bad file, a region that is too small for its count, or a scene that is too big
/// for memory at `host_bytes` a grain.
Population populate(const Scene& scene, const Communicator& ranks,
                    const InheritedGrains& inheritance = {},
                    std::uint64_t host_bytes = bytes_per_grain);

/// Collective. Bisects space so that each rank owns an equal share of the grains of both lists.
Cuts cut_evenly(std::span<const Grain> grains, std::span<const Grain> more,
                const Communicator& ranks);

}  // namespace scree
