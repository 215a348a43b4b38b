// Sleep (deactivation) of grains at rest. docs/theory/sleep.md has the rules and their reasons.
//
// Space is divided into cells a few grains wide. A cell falls asleep when it has been at rest under
// a steady load for a while. Sleepers next to grains that are awake stay in the neighbour list, as
// immovable bodies; the others become dormant. A cell wakes when something that moves comes near,
// or when the forces on it no longer balance.
#pragma once

#include "src/step/inlets_and_sinks.hpp"
#include "src/step/sleep/cell_monitor.hpp"
#include "src/step/sleep/dormant_grains.hpp"

namespace scree {

bool may_sleep(const Model& model);

/// Non-const members are collective, and take the same decisions on every rank. A member that
/// returns true has changed which cells sleep; `regroup` and a rebuild of the list must then
/// follow.
class Sleep {
 public:
  /// The references must outlive this object. If any cells of `state` sleep, `regroup` must follow.
  Sleep(const RankContext& context, const Model& model, const Interactions& interactions,
        BodyStore& bodies, const InletsAndSinks& inlets_and_sinks, const NeighbourList& list,
        const ContactFinder& finder, SleepState state);

  // `kick` is the time for which the contacts' impulses act.
  /// Reviews all cells every few solves. Call after a step, once the next one's contacts are found.
  [[nodiscard]] bool review(std::uint64_t solves, double time, double kick);
  /// After each detection: wakes the cells that the coming step may reach.
  [[nodiscard]] bool wake_in_reach(double kick);
  /// After each attempt at a step: wakes the cells that it has overloaded, and those within
  /// 2^`failures` cells of them.
  [[nodiscard]] bool check_loads(int failures, double kick);
  /// Turns sleep off for good. The next `wake_in_reach` wakes all cells.
  void forbid() { is_on_ = false; }
  /// Gives each grain the status of its cell. All impulses must be stored with the grains.
  void regroup(double kick, bool is_resuming = false);

  [[nodiscard]] bool is_any() const { return grain_count_ > 0; }
  /// The number of sleeping grains, on all ranks.
  [[nodiscard]] std::uint64_t grain_count() const { return grain_count_; }
  [[nodiscard]] const SleepState& state() const { return state_; }
  [[nodiscard]] const DormantGrains& dormant() const { return dormant_; }
  [[nodiscard]] double max_overlap() const { return max_overlap_; }
  /// Adds the sleepers' impulse over the time `kick` to each named body.
  void add_impulses(double kick, std::vector<BodyImpulse>& on_named) const;

 private:
  /// Lays a grid over the grains at rest, unless the present one holds nearly all of them.
  bool fit_grid();
  /// Applies the rules to all cells. Those flagged in `must_wake` wake in any case.
  bool update_cells(double kick, std::optional<double> time,
                    const std::vector<bool>& must_wake = {});
  bool wake_everything();
  /// Recomputes the totals and the device's copy, after the cells have changed.
  void follow_state();
  [[nodiscard]] std::uint64_t switches() const;

  RankContext context_;
  const Model& model_;
  const Interactions& interactions_;
  BodyStore& bodies_;
  const InletsAndSinks& inlets_and_sinks_;
  const NeighbourList& list_;
  const ContactFinder& finder_;

  bool is_on_;
  SleepLimits limits_;
  SleepState state_;
  SleepCellMonitor monitor_;
  DormantGrains dormant_;

  // Totals over the sleeping cells.
  std::uint64_t grain_count_ = 0;
  std::uint64_t contact_ends_ = 0;
  double max_overlap_ = 0;
};

}  // namespace scree
