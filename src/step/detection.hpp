// Collision detection over all ranks: keeps the neighbour list, and finds each step's contacts in
// it.
#pragma once

#include "kernels/contacts/warm_start.hpp"
#include "kernels/device/selection.hpp"
#include "kernels/narrow/narrow_phase.hpp"
#include "src/step/body_store.hpp"
#include "src/step/interactions.hpp"
#include "src/step/named_warm_start_cache.hpp"
#include "src/step/neighbour_list.hpp"

namespace scree {

/// Totals of a step's contacts, the same on all ranks.
struct ContactTotals {
  std::uint64_t count = 0;
  double max_overlap = 0;
  double max_travel = 0;  ///< see `Extremes::travel`
  /// A rank's work is the number of its grains and contacts.
  double most_work = 0;
  double mean_work = 0;
};

/// Finds each step's contacts among the listed pairs, and keeps their warm-start impulses.
class ContactFinder {
 public:
  /// The list must outlive it.
  ContactFinder(const RankContext& context, const NeighbourList& list,
                std::vector<NamedImpulse> between_named);

  /// Stores with the grains the warm-start impulses of the pairs that are about to leave the list.
  /// After `LeavingPairs::all`, the list may be rebuilt.
  void remember(LeavingPairs leaving, GrainStore& store);
  /// Frees all that is indexed by the list's rows or pairs. Call before a rebuild.
  void forget_list();
  /// Collective. Finds the contacts of the list's present rows, and gives each its warm-start
  /// impulse. Throws a RunError if a rank has more contacts than its memory can hold.
  void update(const Interactions& interactions, const NamedBodies& named, GrainStore& store);
  /// Sets aside the impulses of the sleepers' frozen contacts. Call after a rebuild if any sleep.
  void set_frozen_aside(const GrainStore& store) {
    frozen_ = frozen_impulses_of(context_.device, store);
  }
  /// A copy of the grains, with all the impulses that `remember` would store with them.
  [[nodiscard]] Migrants copy_out(const GrainStore& store) const;
  /// Copies the impulses between named bodies from `other`, which must have the same such contacts.
  void copy_named_impulses(const ContactFinder& other);
  /// Drops the impulses stored with the grains, which the solve is about to make stale.
  void begin_solve(GrainStore& store);
  /// Rescales the warm start for a step of another length. A factor of 0 gives a cold start.
  void scale_impulses(float factor);

  [[nodiscard]] Contacts& contacts() { return contacts_; }
  [[nodiscard]] const Contacts& contacts() const { return contacts_; }
  [[nodiscard]] Span<const FrozenImpulse> frozen() const { return frozen_.read(); }
  [[nodiscard]] ContactView view() const { return {list_.rows(), list_.pairs(), contacts_}; }
  [[nodiscard]] const ContactTotals& totals() const { return totals_; }
  [[nodiscard]] const MechanismAssignment& assignment() const { return assignment_; }
  /// The number of constraints on each free named body, summed over the ranks.
  [[nodiscard]] const Array<Index>& named_degrees() const { return named_degrees_; }
  /// Each row's clearance from the named shapes. The integrator subtracts the grain's travel.
  [[nodiscard]] Array<float>& clearances() { return clearances_; }
  [[nodiscard]] const NamedWarmStartCache& named_memory() const { return named_memory_; }
  /// For each bond table, this rank's share of the intact bonds.
  [[nodiscard]] std::vector<std::uint64_t> count_own_bonds(Index tables) const;

 private:
  /// Frees the grains' stored impulses, if they hold those of all pairs.
  void drop_impulse_cache(GrainStore& store);
  /// Collective. Updates the named shapes on this rank, if mechanisms have migrated.
  void follow_named(const NamedBodies& named);
  void flag_active(const Rules& rules, const Array<Pair>& pairs, ActivePairs& active,
                   Wrenches<Vec3f> wrenches, Span<std::uint32_t> extremes, Span<const Bond> bonds);
  void update_sphere_pairs(const Rules& rules, const ImpulseCache& cached_impulses);
  /// Runs the narrow phase. Returns whether its contacts fit in memory.
  bool update_points(const Interactions& interactions, const NamedBodies& named,
                     const Colliders& colliders, const ImpulseCache& cached_impulses);
  void flag_near_grains(const Rules& rules, const NamedBodies& named);
  /// Appends the candidate pairs of named shapes and rows with this Nearness. This function and the
  /// next two return whether their results fit in memory.
  bool add_named_candidates(const Colliders& colliders, std::uint8_t nearness);
  bool find_walls(const Colliders& colliders);
  bool find_shapes(const Colliders& colliders);
  void add_named_contacts(const Interactions& interactions, const NamedBodies& named);
  void index(const Colliders& colliders, const ImpulseCache& cached_impulses, Index of_grains,
             PointContacts& list);
  /// The totals of this rank alone, without `mean_work`. Waits for the device.
  ContactTotals own_totals(const Rules& rules, Index grain_count);
  /// Collective. Finds the totals, which ranks solve each mechanism, and `named_degrees`.
  void reduce_totals(bool fits, const Rules& rules, Index grain_count, const NamedBodies& named);

  RankContext context_;
  const NeighbourList& list_;
  Contacts contacts_;
  Array<FrozenImpulse> frozen_;
  ContactTotals totals_;
  MechanismAssignment assignment_;
  Array<Index> named_degrees_;
  std::vector<ShapeContact> among_named_;
  NamedWarmStartCache named_memory_;
  std::optional<std::uint64_t> named_moves_;  ///< `Mechanisms::moves` at the last update
  Array<Index> shape_numbers_;                ///< `NamedBodies::shape_numbers` at the last update
  /// Whether the grains hold up-to-date copies of all impulses, as they do when a run begins.
  bool has_cached_all_ = true;
  /// Until the first solve the grains keep their stored impulses, since a script may still bring
  /// back contacts that the scene alone does not have.
  bool is_before_first_solve_ = true;

  ActivePairs shape_pairs_;
  Array<float> clearances_;
  Flags nearness_;
  Index turn_ = 0;
  NarrowPhase of_spheres_;
  NarrowPhase of_shapes_;

  // Scratch.
  Array<Index> near_rows_;
  Array<Index> offsets_;
  Array<Candidate> candidates_;
  Array<std::uint32_t> pair_extremes_;
  Array<std::uint64_t> point_extremes_;
  PendingSelection active_spheres_;
  PendingSelection bonded_;
  PendingSelection unbonded_;
  std::array<PendingSelection, 3> manifolds_;
  Event points_begun_;
  Event points_ended_;
  struct {
    Readback<Total> first_copies;
    Readback<Index> degrees;
    Readback<std::uint32_t> pair_extremes;
    Readback<std::uint64_t> point_extremes;
  } on_host_;
};

}  // namespace scree
