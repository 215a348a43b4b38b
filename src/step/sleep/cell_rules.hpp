// When a cell falls asleep, and when it wakes. docs/theory/sleep.md gives the reasons.
#pragma once

#include <optional>
#include <span>

#include "kernels/bodies/rules.hpp"
#include "src/step/named_bodies.hpp"
#include "src/step/sleep/sleep_state.hpp"

namespace scree {

/// The thresholds of those rules, scaled for the scene.
struct SleepLimits {
  static constexpr std::uint64_t solves_between_reviews = 16;
  /// Fewer resting grains than this never sleep: they cost little, and each may be a result.
  static constexpr std::uint64_t fewest_resting = 1000;

  explicit SleepLimits(const Model& model);

  double rest_speed;    ///< m/s: see `creeping_speed`
  double waking_speed;  ///< m/s: a faster grain wakes all that it comes near
  double calm_time;     ///< s: how long a cell must rest before it sleeps
  double overlap;       ///< m: a deeper overlap keeps its cell awake
};

/// What has been measured of a cell's listed grains, on all ranks.
struct CellReading {
  Index awake = 0;
  Index creeping = 0;
  Index contact_ends = 0;
  bool is_disturbed = false;
  float overlap = 0;
  float load = 0;
  Vec3f net_force;
};

/// Collective. m/s: the speed above which a grain does not count as resting. It stays far below any
/// tool's speed: grains that a slow tool shears would seem to rest, and sleeping and waking in turn
/// would weaken them.
double creeping_speed(const SleepLimits& limits, const NamedBodies& named);

/// A sleep grid for the grains in `box`. It has spare room on each side where they outgrew `old`.
SleepGrid grid_around(const Model& model, const Rules& rules, Box box, const SleepGrid& old);

/// The listed cells whose imbalance is so large that the last solve is in doubt.
std::vector<Index> overloaded_cells(const SleepState& state, std::span<const Index> listed);

/// Wakes the cells that are disturbed or out of balance. If the `time` of a review is given, others
/// may fall asleep. Returns a flag for each cell that has.
std::vector<bool> update_cell_statuses(const SleepLimits& limits,
                                       const std::vector<CellReading>& readings,
                                       std::optional<double> time, SleepState& state);

/// Makes the sleeping cells dormant, except those next to one that is awake and `occupied`.
void choose_listed_cells(const std::vector<bool>& occupied, SleepState& state);

}  // namespace scree
