// Pours one table's grains into its inlet.
#pragma once

#include "src/setup/obstacles.hpp"
#include "src/step/model.hpp"
#include "src/step/rank_context.hpp"
#include "src/step/state.hpp"

namespace scree {

/// All ranks draw the same places, tell each other which are taken, and so make the same grains.
class Inlet {
 public:
  /// Throws InputError if the table has grains to pour that its inlet cannot hold.
  Inlet(const RankContext& context, const Model& model, Index group, InletState state);

  /// Evaluates the table's `active` and its rate for the coming step, which has these two ends.
  void plan(Readings now, Readings next);
  /// Adds what the table's rate asks for in so many seconds. A pour that is stopped owes no whole
  /// grain.
  void accrue(double time);
  void recycle(double radius) { state_.recycled.push_back(radius); }
  [[nodiscard]] std::uint64_t due() const;

  /// Collective. As many of the grains that are due as there is room for. They have no ids yet.
  /// The `obstacles` are those that this rank knows of.
  [[nodiscard]] std::vector<Grain> pour(std::uint64_t step, const Obstacles& obstacles,
                                        const GrainStore& store);

  /// Whether it has found too little room for many steps in a row.
  [[nodiscard]] bool is_blocked() const;
  [[nodiscard]] const InletState& state() const { return state_; }

 private:
  /// kg: of the n-th grain that it pours.
  [[nodiscard]] double mass_of(std::uint64_t number) const;
  /// How many it pours in all.
  [[nodiscard]] double find_total(const GrainFill& fill) const;
  /// What it owes once it has been asked for so many more kg.
  [[nodiscard]] double owed_with(double mass, double most) const;
  /// The new grains that stand before the recycled ones in the queue. The others stand behind.
  [[nodiscard]] std::uint64_t new_at_head() const;
  /// Of the n-th grain in the queue.
  [[nodiscard]] double radius_of(std::uint64_t number) const;
  /// Sizes the places for the head of the queue, and returns how many grains they will do for.
  std::uint64_t fit_places();
  [[nodiscard]] std::vector<Vec3d> find_room(std::uint64_t step, std::uint64_t tries,
                                             const Obstacles& obstacles,
                                             const GrainStore& store) const;
  /// Counts as `taken` the places that this rank's grains are in.
  void note_grains(const std::vector<Vec3d>& places, const GrainStore& store,
                   std::vector<std::uint64_t>& taken) const;

  RankContext context_;
  const Model& model_;
  const GrainsTable& table_;
  Index group_;
  GrainBatch sizes_;  ///< empty unless the table has a `count`
  double radius_;     ///< of the places. Grains come in in turn, so no size is favoured
  std::optional<Lattice> lattice_;
  InletState state_;
  double total_ = 0;
  double rate_ = 0;  ///< in the coming step
  bool is_pouring_ = true;
};

}  // namespace scree
