// Leaves grains at rest out of the work. docs/theory/sleep.md has the rules and their reasons.
//
// Space is divided into cells a few grains wide. A cell falls asleep when it has been at rest under
// a steady load for a while. Sleepers next to grains that are awake stay in the neighbour list, as
// bodies that nothing can move; the others become dormant. A cell wakes when something that moves
// comes near, or when the forces on it no longer balance.
#pragma once

#include "src/step/flow.hpp"
#include "src/step/sleep/cell_gauge.hpp"
#include "src/step/sleep/dormant_grains.hpp"

namespace scree {

bool may_sleep(const Model& model);

/// What is not const is collective, and decides alike on every rank. A member that returns true has
/// changed which cells sleep; `regroup` must then follow, and the list be made anew.
class Sleep {
 public:
  /// All of them must outlive it. If any cells of the state sleep, `regroup` must follow.
  Sleep(const RankContext& context, const Model& model, const Interactions& interactions,
        BodyStore& bodies, const Flow& flow, const NeighbourList& list, const ContactFinder& finder,
        SleepState state);

  // `kick` is the time for which the contacts' impulses act.
  /// After a step, once the next one's contacts are found: every so often, looks at all cells.
  [[nodiscard]] bool review(std::uint64_t solves, double time, double kick);
  /// After each detection: wakes the cells that the coming step may reach.
  [[nodiscard]] bool make_way(double kick);
  /// After each attempt at a step: wakes the cells that it has overloaded, and the more around them
  /// the more attempts have failed so.
  [[nodiscard]] bool check_loads(int failures, double kick);
  /// From now on. The next `make_way` wakes all.
  void forbid() { is_on_ = false; }
  /// Makes the grains follow their cells. They must hold all impulses.
  void regroup(double kick, bool is_resuming = false);

  [[nodiscard]] bool is_any() const { return grain_count_ > 0; }
  /// That are asleep, on all ranks.
  [[nodiscard]] std::uint64_t grain_count() const { return grain_count_; }
  [[nodiscard]] const SleepState& state() const { return state_; }
  [[nodiscard]] const DormantGrains& dormant() const { return dormant_; }
  [[nodiscard]] double max_overlap() const { return max_overlap_; }
  /// Adds what the sleepers exert on each named body in that time.
  void add_impulses(double kick, std::vector<Exerted>& on_named) const;

 private:
  /// Lays a grid over the grains at rest, unless the present one holds nearly all of them.
  bool fit_grid();
  /// Judges all cells, and wakes those that are flagged in any case.
  bool update_cells(double kick, std::optional<double> time,
                    const std::vector<bool>& must_wake = {});
  bool wake_everything();
  /// Derives what the steps need of the cells.
  void follow_state();
  [[nodiscard]] std::uint64_t switches() const;

  RankContext context_;
  const Model& model_;
  const Interactions& interactions_;
  BodyStore& bodies_;
  const Flow& flow_;
  const NeighbourList& list_;
  const ContactFinder& finder_;

  bool is_on_;
  SleepLimits limits_;
  SleepState state_;
  CellGauge gauge_;
  DormantGrains dormant_;

  // Of the sleeping cells.
  std::uint64_t grain_count_ = 0;
  std::uint64_t contact_ends_ = 0;
  double max_overlap_ = 0;
};

}  // namespace scree
