// When a cell falls asleep, and when it wakes. docs/theory/sleep.md gives the reasons.
#pragma once

#include <optional>
#include <span>

#include "kernels/bodies/rules.hpp"
#include "src/step/named_bodies.hpp"
#include "src/step/sleep/sleep_state.hpp"

namespace scree {

/// The scene's own scales for those rules.
struct SleepLimits {
  static constexpr std::uint64_t solves_between_reviews = 16;
  /// Fewer grains cost little, and each of them may be a result.
  static constexpr std::uint64_t fewest_resting = 1000;

  explicit SleepLimits(const Model& model);

  double rest_speed;    ///< m/s: see `creeping_speed`
  double waking_speed;  ///< m/s: a faster one wakes all that it comes near
  double calm_time;     ///< s
  double overlap;       ///< m: a deeper one has yet to be removed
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

/// Collective. m/s: a faster grain keeps its cell awake. Grains that a slow tool shears would seem
/// to rest, and to sleep and wake in turns would weaken them. So it stays far below any tool's
/// speed.
double creeping_speed(const SleepLimits& limits, const NamedBodies& named);

/// A grid for the grains in the box. On a side where they have outgrown the `old` one, it has room
/// for more.
SleepGrid grid_around(const Model& model, const Rules& rules, Box box, const SleepGrid& old);

/// The listed cells whose imbalance is so large that the last solve is in doubt.
std::vector<Index> overloaded_cells(const SleepState& state, std::span<const Index> listed);

/// Wakes the cells that are disturbed or out of balance. At the `time` of a review, others may
/// fall asleep; it flags those.
std::vector<bool> judge_cells(const SleepLimits& limits, const std::vector<CellReading>& readings,
                              std::optional<double> time, SleepState& state);

/// Makes the sleeping cells dormant, but for those next to one that is awake and `occupied`.
void choose_listed_cells(const std::vector<bool>& occupied, SleepState& state);

}  // namespace scree
