// Sums the impulses on named bodies over the ranks, and updates the free bodies' velocities from
// them, subject to their joints.
#pragma once

#include <vector>

#include "kernels/device/readback.hpp"
#include "kernels/solve/constraint_set.hpp"
#include "src/step/named_bodies.hpp"

namespace scree {

class NamedImpulses {
 public:
  /// The bodies and the sets must outlive it.
  NamedImpulses(const RankContext& context, const NamedBodies& named,
                std::span<ConstraintSet* const> sets);

  /// Sets up a step, in which the named bodies' rows follow `sphere_count` rows of grains.
  void begin(const MechanismAssignment& assignment, Index sphere_count);
  /// The free bodies of the mechanisms that this rank solves.
  [[nodiscard]] std::span<const Index> own_bodies() const { return own_bodies_; }

  /// Collective. Starts a sweep's sum, for free bodies only. `post` and `finish` follow, as in
  /// Channel.
  void start(const Sweep& sweep);
  void post() { channel_->post(); }
  void finish(Array<Row>& rows);
  /// Solves the joints with no contact impulses, for a cold start.
  void begin_without_contacts(Array<Row>& rows);

  // Starts to download the last sweep's impulses of contacts and joints. Only free bodies have any.
  void read_totals(Readback<Screw>& totals) const;
  /// The downloaded totals for `own_bodies`, and zero for the others.
  [[nodiscard]] std::vector<Screw> own_totals(const Readback<Screw>& totals) const;
  /// Adds `totals` to a reduction, after which they are complete for all bodies on this rank.
  void pool(std::vector<Screw>& totals, Reduction& reduction) const;

  // The impulses of contacts alone, on every body. Call these three in order.
  void read_contact_sums();
  void add_contact_sums_to(Reduction& reduction);
  [[nodiscard]] std::vector<Screw> by_contacts() const;

 private:
  void update_free_bodies(Array<Row>& rows);

  RankContext context_;
  const NamedBodies& named_;
  std::span<ConstraintSet* const> sets_;
  Index sphere_count_ = 0;
  std::vector<Index> own_bodies_;
  Array<Index> own_on_device_;
  Array<std::uint64_t> sums_;
  Array<Screw> impulses_;
  Array<Index> travelling_words_;  ///< the indices in `sums_` that are summed over the ranks
  std::unique_ptr<Channel> channel_;
  Readback<std::uint64_t> sums_on_host_;
  std::vector<std::uint64_t> contact_sums_;
};

}  // namespace scree
