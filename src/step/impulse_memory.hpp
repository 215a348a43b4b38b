// The last impulses between named bodies. Grains remember their own.
#pragma once

#include "comm/communicator.hpp"
#include "kernels/contacts/contacts.hpp"
#include "kernels/device/readback.hpp"
#include "src/step/named_bodies.hpp"
#include "src/step/state.hpp"

namespace scree {

/// The wrenches of the `contacts` are the last ones of their array.
class ImpulseMemory {
 public:
  explicit ImpulseMemory(std::vector<NamedImpulse> between_named);

  /// Collective. At the start, and when mechanisms have moved between ranks: so do their impulses.
  void follow(const NamedBodies& named, const RankContext& context);
  void recall(const std::vector<ShapeContact>& contacts, WrenchArray& wrenches) const;
  /// These two in turn, with other work for a GPU between them.
  void read(Device& device, const std::vector<ShapeContact>& contacts, const WrenchArray& wrenches);
  void remember(const std::vector<ShapeContact>& contacts);

  /// Collective: those of all ranks.
  [[nodiscard]] std::vector<NamedImpulse> between_named(const Communicator& ranks) const;

 private:
  [[nodiscard]] std::pair<BodyId, BodyId> key_for(const ShapeContact& contact,
                                                  bool of_torque) const;
  void recall(const std::vector<ShapeContact>& contacts, bool are_torques,
              Array<Vec3f>& impulses) const;
  void note(const std::vector<ShapeContact>& contacts, bool are_torques,
            std::span<const Vec3f> solved);

  std::vector<NamedImpulse> between_named_;  ///< sorted by key
  bool has_all_ = true;                      ///< those of all ranks
  /// Of the shapes by which the last contacts were found. Keys go by those, and not by places.
  std::vector<Index> shape_numbers_;
  Readback<Vec3f> impulses_;
  Readback<Vec3f> torques_;
};

}  // namespace scree
