// The neighbour list: a row for each grain and ghost of this rank, the pairs of rows that may
// touch, and the halo's plan. They last for many steps; kernels/detect/skin.hpp says how long.
#pragma once

#include "comm/migration.hpp"
#include "kernels/detect/row_order.hpp"
#include "kernels/detect/search.hpp"
#include "kernels/detect/skin.hpp"
#include "kernels/device/readback.hpp"
#include "src/step/ghost_exchange.hpp"
#include "src/step/model.hpp"
#include "src/step/state.hpp"

namespace scree {

/// Grains that are listed together form a generation. A rebuild lists all as the first. Between
/// rebuilds, grains that are new or have left their skins are appended as further generations, and
/// all other rows and pairs stay as they are.
///
/// The order of the solver's sums follows from each grain's anchor and generation, and from nothing
/// that depends on the ranks. Non-const members are collective.
class NeighbourList {
 public:
  enum class Change : std::uint8_t { none, append, rebuild };

  NeighbourList(const RankContext& context, const Model& model, ListState state);

  /// Moves the list's frame with the grains, after a step of length `time`.
  void drift_with(const Rules& rules, const DriftSums& sums, double time);

  /// Updates the rows from the grains, vacates those that are no longer valid, and returns what
  /// `apply` must do. The pairs and the members do not change until then.
  [[nodiscard]] Change follow(const Rules& rules, bool has_moved, const Cuts& cuts,
                              GrainStore& store);
  /// Appends or rebuilds. Grains that get new rows first migrate to the owners of their anchors.
  void apply(Change change, const Rules& rules, const Cuts& cuts, GrainStore& store);
  /// `follow` and `apply`, with a forced rebuild.
  void rebuild(const Rules& rules, const Cuts& cuts, GrainStore& store);
  /// Reproduces the same list from the grains' anchors, after a rebalance or a restart.
  void restore(const Rules& rules, const Cuts& cuts, GrainStore& store);
  /// Builds a list that is used for output only. No grain changes its rank or its index in the
  /// store.
  void list_in_place(const Rules& rules, GrainStore& store);
  /// Stops the frame, since sleepers are fixed in space. A rebuild must follow.
  void stop_drift() { state_.drift.velocity = {}; }

  [[nodiscard]] const ListState& state() const { return state_; }
  [[nodiscard]] const SphereRows& rows() const { return rows_; }
  [[nodiscard]] Index row_count() const { return rows_.spheres.size(); }
  /// The spatial order of the rows, which only the CPU's tiling uses.
  [[nodiscard]] RowOrder row_order() const {
    const bool has_order = !bins_.empty() && !context_.device.is_gpu();
    return {has_order ? bins_.front().grid : Grid{}, rows_.spheres.read(), state_.drift.offset};
  }
  /// Empty unless some grains are shaped.
  [[nodiscard]] const Array<Quaternion>& orientations() const { return orientations_; }
  [[nodiscard]] const Array<float>& inverse_masses() const { return inverse_masses_; }
  [[nodiscard]] const ListedPairs& pairs() const { return pairs_; }
  [[nodiscard]] Halo& halo() { return halo_; }
  [[nodiscard]] const Halo& halo() const { return halo_; }
  /// For each rank, a box around all that its grains may reach in a step of this length. All ranks
  /// know the same.
  [[nodiscard]] std::vector<Box> territories(double step) const;
  /// This rank's grains that have no row, since they are not active.
  [[nodiscard]] Index unlisted_count() const { return unlisted_; }
  /// The most contacts that this rank's memory can hold, and whether its pairs are within that.
  [[nodiscard]] std::uint64_t capacity() const { return capacity_; }
  [[nodiscard]] bool fits() const { return fits_; }

 private:
  [[nodiscard]] ListFrame frame(const Rules& rules) const;
  [[nodiscard]] Skins skins(const Rules& rules) const { return {rules, frame(rules)}; }
  /// The rules, with the periodic cell as it was at the last rebuild.
  [[nodiscard]] Rules as_listed(Rules rules) const;
  /// Makes the periodic cell's present shape the reference shape of the list.
  void fix_cell(const Rules& rules);
  [[nodiscard]] RowViews views() { return {rows_.spheres.write(), orientations_.write()}; }
  [[nodiscard]] bool needs_rebuild(const Rules& rules) const;
  void clear(GrainStore& store);
  void link(GrainStore& store);
  /// Lists the grains of `generation` that have no row yet. There are `count` of them.
  void list_generation(const Rules& rules, Index generation, Index count, GrainStore& store);
  [[nodiscard]] SphereRows entrants_of(const Rules& rules, Index generation, Index count,
                                       const GrainStore& store) const;
  /// Returns by how many grains the store has grown, modulo 2³².
  Index migrate(const Cuts& cuts, const Array<Index>& chosen, GrainStore& store);
  void append_late_ghosts(const LevelScale& scale, const SphereRows& late_ghosts,
                          const GrainStore& store);
  /// Appends the entrants in the order of their bins, and returns the row of each.
  Array<Index> append_rows(const SphereRows& entrants, const Levels& levels, const GridFrame& frame,
                           const std::vector<Box>& bounds);
  void refresh_ghosts(const Rules& rules);
  void put_store_in_order(GrainStore& store);

  RankContext context_;
  const Model& model_;
  std::uint64_t capacity_;
  ListState state_;
  Flags listings_;     ///< what each grain needs, as `follow` found
  Turnover turnover_;  ///< the counts that `follow` found, over all ranks
  Readback<Turnover> own_turnover_;
  Index unlisted_ = 0;
  bool fits_ = true;

  SphereRows rows_;
  Array<Quaternion> orientations_;
  Array<float> inverse_masses_;
  std::vector<Bins> bins_;  ///< of each run of rows that was appended
  ListedPairs pairs_;
  GhostExchange ghosts_;
  Halo halo_;
  Migration migration_;
  PendingBounds bounds_;       ///< of a generation with its ghosts
  PendingBounds late_bounds_;  ///< of the late ghosts
};

}  // namespace scree
