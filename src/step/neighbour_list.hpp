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
/// that depends on the ranks. What is not const is collective.
class NeighbourList {
 public:
  enum class Change : std::uint8_t { none, append, rebuild };

  NeighbourList(const RankContext& context, const Model& model, ListState state);

  /// Moves the list's frame with the grains, after a step of this `time`.
  void drift_with(const Rules& rules, const DriftSums& sums, double time);

  /// Brings the rows up to date with the grains, vacates those that no longer hold, and says what
  /// `apply` must then do. Until that, the pairs and the members stay as they were.
  [[nodiscard]] Change follow(const Rules& rules, bool has_moved, const Cuts& cuts,
                              GrainStore& store);
  /// Grains that get new rows go to the owners of their anchors first.
  void apply(Change change, const Rules& rules, const Cuts& cuts, GrainStore& store);
  /// Both of those, with a rebuild whether or not it is due.
  void rebuild(const Rules& rules, const Cuts& cuts, GrainStore& store);
  /// Makes the same list from the grains' anchors, with other cuts or in another run.
  void restore(const Rules& rules, const Cuts& cuts, GrainStore& store);
  /// In place of all those, for a list that takes no step: no grain leaves its rank or its place.
  void list_in_place(const Rules& rules, GrainStore& store);
  /// Sleepers stay where they are, and so must the frame. A rebuild has to follow.
  void stop_drift() { state_.drift.velocity = {}; }

  [[nodiscard]] const ListState& state() const { return state_; }
  [[nodiscard]] const SphereRows& rows() const { return rows_; }
  [[nodiscard]] Index row_count() const { return rows_.spheres.size(); }
  /// Only a CPU has use for it.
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
  /// The most contacts that this rank could hold, and whether its pairs were within that.
  [[nodiscard]] std::uint64_t capacity() const { return capacity_; }
  [[nodiscard]] bool fits() const { return fits_; }

 private:
  [[nodiscard]] ListFrame frame(const Rules& rules) const;
  [[nodiscard]] Skins skins(const Rules& rules) const { return {rules, frame(rules)}; }
  /// With the periodic cell of the list's frame.
  [[nodiscard]] Rules as_listed(Rules rules) const;
  /// Takes the cell's present shape for that of the frame.
  void fix_cell(const Rules& rules);
  [[nodiscard]] RowViews views() { return {rows_.spheres.write(), orientations_.write()}; }
  [[nodiscard]] bool is_worn_out(const Rules& rules) const;
  void clear(GrainStore& store);
  void link(GrainStore& store);
  /// The grains of the generation that have no row are `count` in number.
  void list_generation(const Rules& rules, Index generation, Index count, GrainStore& store);
  [[nodiscard]] SphereRows entrants_of(const Rules& rules, Index generation, Index count,
                                       const GrainStore& store) const;
  /// Returns by how many grains the store has grown, modulo 2³².
  Index migrate(const Cuts& cuts, const Array<Index>& chosen, GrainStore& store);
  void append_late_ghosts(const LevelScale& scale, const SphereRows& late_ghosts,
                          const GrainStore& store);
  /// Returns the row of each.
  Array<Index> append_rows(const SphereRows& entrants, const Levels& levels, const GridFrame& frame,
                           const std::vector<Box>& bounds);
  void refresh_ghosts(const Rules& rules);
  void put_store_in_order(GrainStore& store);

  RankContext context_;
  const Model& model_;
  std::uint64_t capacity_;
  ListState state_;
  Flags listings_;     ///< what each grain needs, as `follow` found
  Turnover turnover_;  ///< likewise, on all ranks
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
