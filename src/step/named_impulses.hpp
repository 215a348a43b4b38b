// Sums the impulses on named bodies over the ranks, and lets the free ones give way to them, as far
// as their joints allow.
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

  /// For a step in which the named bodies' rows follow `sphere_count` others.
  void begin(const Duties& duties, Index sphere_count);
  /// The free ones of the mechanisms that this rank solves.
  [[nodiscard]] std::span<const Index> own_bodies() const { return own_bodies_; }

  /// Collective. In a sweep, only free bodies are summed. The sum travels as in a Channel.
  void start(const Sweep& sweep);
  void post() { channel_->post(); }
  void finish(Array<Row>& rows);
  /// Lets the joints act before any contact has.
  void begin_untouched(Array<Row>& rows);

  // What contacts and joints exerted in the last sweep. It is zero unless a body is free.
  void read_totals(Readback<Screw>& totals) const;
  /// On each of this rank's own bodies.
  [[nodiscard]] std::vector<Screw> own_totals(const Readback<Screw>& totals) const;
  /// Has the reduction turn those into the totals on all bodies that live here.
  void pool(std::vector<Screw>& totals, Reduction& reduction) const;

  // What the contacts alone exerted, on every body: these three in turn.
  void read_contact_sums();
  void add_contact_sums_to(Reduction& reduction);
  [[nodiscard]] std::vector<Screw> by_contacts() const;

 private:
  void give_way(Array<Row>& rows);

  RankContext context_;
  const NamedBodies& named_;
  std::span<ConstraintSet* const> sets_;
  Index sphere_count_ = 0;
  std::vector<Index> own_bodies_;
  Array<Index> own_on_device_;
  Array<std::uint64_t> sums_;
  Array<Screw> impulses_;
  Array<Index> travelling_words_;  ///< their places among the sums
  std::unique_ptr<Channel> channel_;
  Readback<std::uint64_t> sums_on_host_;
  std::vector<std::uint64_t> contact_sums_;
};

}  // namespace scree
