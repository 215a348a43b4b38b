// Finds the contacts of sleepers again for output, since they are in no step's list.
#pragma once

#include "src/step/detection.hpp"

namespace scree {

/// What results measure: this rank's grains, and their contacts with the last step's impulses.
struct ContactState {
  const GrainStore& store;
  const NeighbourList& list;
  const ContactFinder& finder;
};

/// A second neighbour list, over copies of the grains that are all woken. It costs as much as a
/// rebuild.
class AllContacts {
 public:
  /// Collective. The `grains` stay in their order. `of_step` gives the impulses between named
  /// bodies, and `kick` is the time for which impulses act.
  AllContacts(const RankContext& context, const Model& model, const Interactions& interactions,
              const NamedBodies& named, const ContactFinder& of_step, Migrants grains, double kick);

  [[nodiscard]] ContactState state() const { return {store_, list_, finder_}; }

 private:
  RankContext context_;
  GrainStore store_;
  NeighbourList list_;
  ContactFinder finder_;
};

}  // namespace scree
