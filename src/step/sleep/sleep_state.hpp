// Which cells sleep, and what results need to know of them. It is the same on all ranks.
// Forces are in the kernels' unit of mass × m/s².
#pragma once

#include <vector>

#include "kernels/bodies/shared_body.hpp"
#include "kernels/sleep/sleep_grid.hpp"

namespace scree {

/// The state of one cell of the sleep grid.
struct SleepCell {
  CellStatus status = CellStatus::awake;
  /// s: since when it has been at rest with about this `load`. Infinite while it is not.
  double calm_since = infinity;
  float load = 0;  ///< see `CellSums::load`

  // The rest are set only while it sleeps.
  Vec3f imbalance;  ///< the net force on its grains, which no contact carries away
  float overlap = 0;
  Index contact_ends = 0;
  Index support = no_index;  ///< the number of the named body that bears the imbalance
  Index grains = 0;

  [[nodiscard]] bool is_asleep() const { return status != CellStatus::awake; }
};

/// What the frozen contacts of one cell exert on one named body, with the moment about its centre.
struct SupportLoad {
  Index cell = 0;
  Index body = 0;  ///< its number
  Screw load;
};

struct SleepState {
  SleepGrid grid;
  std::vector<SleepCell> cells;
  std::vector<SupportLoad> supports;  ///< sorted by cell
  std::uint64_t switches = 0;         ///< a hash of which tables and sinks are active
  std::uint64_t contacts = 0;         ///< the frozen contacts, as of the last solve
};

}  // namespace scree
