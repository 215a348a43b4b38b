// The impulses of the last solve: with the grains, and here for pairs of named bodies.
#pragma once

#include <utility>

#include "comm/communicator.hpp"
#include "kernels/bodies/grain_store.hpp"
#include "kernels/detect/contacts.hpp"
#include "kernels/solve/impulses.hpp"
#include "src/step/state.hpp"

namespace scree {

class ImpulseMemory {
 public:
  explicit ImpulseMemory(std::vector<NamedImpulse> between_named);

  /// One for each contact.
  [[nodiscard]] Impulses recall(Device& device, const Contacts& contacts,
                                const GrainStore& store) const;
  /// Frees the room that the solve is about to need.
  void forget(GrainStore& store);
  void remember(Device& device, const Contacts& contacts, const Impulses& impulses,
                GrainStore& store);

  /// Collective: those of all ranks.
  [[nodiscard]] std::vector<NamedImpulse> between_named(const Communicator& ranks) const;

 private:
  using Key = std::pair<BodyId, BodyId>;
  static std::vector<Key> shared_keys(const Contacts& contacts);
  /// Two for each contact: its impulse's and its torque's.
  static std::vector<Key> general_keys(const Contacts& contacts);
  [[nodiscard]] Vec3f find(const Key& key) const;
  void note(const Key& key, const Vec3f& impulse);

  std::vector<NamedImpulse> between_named_;  ///< sorted by key
};

}  // namespace scree
