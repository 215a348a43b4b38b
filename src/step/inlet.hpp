// Pours one table's grains into its inlet.
#pragma once

#include "src/setup/obstacles.hpp"
#include "src/step/model.hpp"
#include "src/step/rank_context.hpp"
#include "src/step/state.hpp"

namespace scree {

/// All ranks draw the same sites and tell each other which are occupied, and so make the same
/// grains.
class Inlet {
 public:
  /// Throws InputError if the table has grains to pour that its inlet cannot hold.
  Inlet(const RankContext& context, const Model& model, Index group, InletState state);

  /// Evaluates the table's `active` and its rate for the step from `now` to `next`.
  void plan(Readings now, Readings next);
  /// Adds rate × `time` to the grains that are due. A stopped pour keeps only a fraction of a
  /// grain.
  void accrue(double time);
  void recycle(double radius) { state_.recycled.push_back(radius); }
  [[nodiscard]] std::uint64_t due() const;

  /// Collective. Makes as many of the due grains as there is room for, without ids. `obstacles`
  /// holds the shapes on this rank.
  [[nodiscard]] std::vector<Grain> pour(std::uint64_t step, const Obstacles& obstacles,
                                        const GrainStore& store);

  /// Whether it has found too little room for many steps in a row.
  [[nodiscard]] bool is_blocked() const;
  [[nodiscard]] const InletState& state() const { return state_; }

 private:
  /// kg: the mass of the n-th grain to be poured.
  [[nodiscard]] double mass_of(std::uint64_t number) const;
  /// The number of grains to pour in all.
  [[nodiscard]] double find_total(const GrainFill& fill) const;
  /// `InletState::owed` after `mass` more kg have become due, up to `most`.
  [[nodiscard]] double owed_with(double mass, double most) const;
  /// The number of new grains that are ahead of the recycled ones in the queue. The rest are
  /// behind.
  [[nodiscard]] std::uint64_t new_at_head() const;
  /// The radius of the n-th grain in the queue.
  [[nodiscard]] double radius_of(std::uint64_t number) const;
  /// Sizes the insertion sites for the head of the queue, and returns how many grains they suit.
  std::uint64_t fit_places();
  [[nodiscard]] std::vector<Vec3d> find_room(std::uint64_t step, std::uint64_t tries,
                                             const Obstacles& obstacles,
                                             const GrainStore& store) const;
  /// Marks as `taken` the sites that overlap this rank's grains.
  void note_grains(const std::vector<Vec3d>& places, const GrainStore& store,
                   std::vector<std::uint64_t>& taken) const;

  RankContext context_;
  const Model& model_;
  const GrainsTable& table_;
  Index group_;
  GrainBatch sizes_;  ///< empty unless the table has a `count`
  double radius_;     ///< of the sites. Grains enter in the queue's order, so no size is favoured
  std::optional<Lattice> lattice_;
  InletState state_;
  double total_ = 0;
  double rate_ = 0;  ///< in the coming step
  bool is_pouring_ = true;
};

}  // namespace scree
