// Sums the impulses on named bodies over the ranks, and lets the free ones give way to them, as far
// as their joints allow.
#pragma once

#include <vector>

#include "comm/messages.hpp"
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
  [[nodiscard]] bool has_free_bodies() const { return !own_bodies_.empty(); }

  /// Collective. In a sweep, only free bodies are summed, and the sum travels between these calls.
  void start(const Sweep& sweep);
  void finish(Array<Row>& rows);
  /// Lets the joints act before any contact has.
  void begin_untouched(Array<Row>& rows);

  /// Whether the last sweep takes one of this rank's bodies out of its envelope.
  [[nodiscard]] bool has_stray(const Rules& rules, const Rebounds& rebounds) const;
  /// Collective: what contacts and joints exerted in the last sweep. Zero unless a body is free.
  [[nodiscard]] std::vector<Screw> on_free_bodies() const;
  /// Collective: what the contacts alone exerted, on every body.
  [[nodiscard]] std::vector<Screw> by_contacts();

 private:
  void give_way(Array<Row>& rows);

  RankContext context_;
  const NamedBodies& named_;
  std::span<ConstraintSet* const> sets_;
  Index sphere_count_ = 0;
  std::vector<Index> own_bodies_;  ///< of the mechanisms that this rank solves
  Array<Index> own_on_device_;
  Array<std::uint64_t> sums_;
  Array<Screw> impulses_;
  Array<Index> travelling_words_;  ///< their places among the sums
  Array<std::uint64_t> travelling_on_device_;
  std::vector<std::uint64_t> travelling_;
  Messages messages_;
};

}  // namespace scree
