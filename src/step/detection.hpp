// Collision detection over all ranks: keeps the neighbour list, and finds each step's contacts in
// it.
#pragma once

#include "kernels/contacts/warm_start.hpp"
#include "kernels/device/selection.hpp"
#include "kernels/narrow/narrow_phase.hpp"
#include "src/step/body_store.hpp"
#include "src/step/impulse_memory.hpp"
#include "src/step/interactions.hpp"
#include "src/step/neighbour_list.hpp"

namespace scree {

/// What all ranks know of a step's contacts.
struct ContactTotals {
  std::uint64_t count = 0;
  double max_overlap = 0;
  double max_travel = 0;  ///< see `Extremes::travel`
  /// A rank's work is the number of its grains and contacts.
  double most_work = 0;
  double mean_work = 0;
};

class ContactFinder {
 public:
  /// The list must outlive it.
  ContactFinder(const RankContext& context, const NeighbourList& list,
                std::vector<NamedImpulse> between_named);

  /// Hands to the grains the impulses that will not stay in their slots. With `all`, the list may
  /// then be made anew.
  void remember(LeavingPairs leaving, GrainStore& store);
  /// Before the list is made anew.
  void forget_list();
  /// Collective. Finds the contacts of the list's present rows, and gives each the impulse that it
  /// had. Throws a RunError if a rank has more than it could hold.
  void update(const Interactions& interactions, const NamedBodies& named, GrainStore& store);
  /// Once the list has been made anew, if any grains are asleep.
  void set_frozen_aside(const GrainStore& store) {
    frozen_ = frozen_impulses_of(context_.device, store);
  }
  /// The grains with all their impulses, which `remember` would give them.
  [[nodiscard]] Migrants copy_out(const GrainStore& store) const;
  /// Those between two named bodies, from a finder that has the same such contacts.
  void copy_named_impulses(const ContactFinder& other);
  /// The impulses are about to change, which outdates what the grains remember.
  void begin_solve(GrainStore& store);
  /// For a step of another length; or with 0, for a cold start.
  void scale_impulses(float factor);

  [[nodiscard]] Contacts& contacts() { return contacts_; }
  [[nodiscard]] const Contacts& contacts() const { return contacts_; }
  [[nodiscard]] Span<const FrozenImpulse> frozen() const { return frozen_.read(); }
  [[nodiscard]] ContactView view() const { return {list_.rows(), list_.pairs(), contacts_}; }
  [[nodiscard]] const ContactTotals& totals() const { return totals_; }
  [[nodiscard]] const Duties& duties() const { return duties_; }
  /// Each free named body's constraints on all ranks.
  [[nodiscard]] const Array<Index>& named_degrees() const { return named_degrees_; }
  /// Of each row. Whoever moves the grains takes the ways that they go from these.
  [[nodiscard]] Array<float>& clearances() { return clearances_; }
  [[nodiscard]] const ImpulseMemory& named_memory() const { return named_memory_; }
  /// Of each of the scene's bond tables: this rank's share of those that hold.
  [[nodiscard]] std::vector<std::uint64_t> count_own_bonds(Index tables) const;

 private:
  /// Frees the memories of all pairs, if the grains hold them.
  void drop_memories(GrainStore& store);
  /// Collective. Notes which named shapes are here, if that has changed.
  void follow_named(const NamedBodies& named);
  void flag_active(const Rules& rules, const Array<Pair>& pairs, ActivePairs& active,
                   Wrenches<Vec3f> wrenches, Span<std::uint32_t> extremes, Span<const Bond> bonds);
  void update_sphere_pairs(const Rules& rules, const Memories& memories);
  /// Those of the narrow phase. Returns whether they fit.
  bool update_points(const Interactions& interactions, const NamedBodies& named,
                     const Colliders& colliders, const Memories& memories);
  void flag_near_grains(const Rules& rules, const NamedBodies& named);
  /// Appends those of the rows with this Nearness. It and the next two return whether they fit.
  bool add_named_candidates(const Colliders& colliders, std::uint8_t nearness);
  bool find_walls(const Colliders& colliders);
  bool find_shapes(const Colliders& colliders);
  void add_named_contacts(const Interactions& interactions, const NamedBodies& named);
  void index(const Colliders& colliders, const Memories& memories, Index of_grains,
             PointContacts& list);
  /// As if there were no other rank, and without a mean. It waits for the device.
  ContactTotals own_totals(const Rules& rules, Index grain_count);
  /// Finds the totals, the duties, and each named body's number of constraints on all ranks.
  void agree(bool fits, const Rules& rules, Index grain_count, const NamedBodies& named);

  RankContext context_;
  const NeighbourList& list_;
  Contacts contacts_;
  Array<FrozenImpulse> frozen_;
  ContactTotals totals_;
  Duties duties_;
  Array<Index> named_degrees_;
  std::vector<ShapeContact> among_named_;
  ImpulseMemory named_memory_;
  std::optional<std::uint64_t> named_moves_;  ///< `Mechanisms::moves` at the last update
  Array<Index> shape_numbers_;                ///< `NamedBodies::shape_numbers` then
  /// Whether the grains hold all impulses as they stand, as they do when a run begins.
  bool remembers_all_ = true;
  /// Until the first solve the grains keep them, since a script may yet bring back contacts that
  /// the scene alone does not have.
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
