// The warm-start impulses of contacts between named bodies. Grains store their own.
#pragma once

#include "comm/communicator.hpp"
#include "kernels/contacts/contacts.hpp"
#include "kernels/device/readback.hpp"
#include "src/step/named_bodies.hpp"
#include "src/step/state.hpp"

namespace scree {

/// In each member, the wrenches of `contacts` are the last entries of the wrench array.
class NamedWarmStartCache {
 public:
  explicit NamedWarmStartCache(std::vector<NamedImpulse> between_named);

  /// Collective. Gathers the impulses of all ranks. Call at the start, and after mechanisms
  /// migrate.
  void follow(const NamedBodies& named, const RankContext& context);
  void recall(const std::vector<ShapeContact>& contacts, WrenchArray& wrenches) const;
  /// `read` starts the download and `remember` stores it. A GPU can do other work between the two.
  void read(Device& device, const std::vector<ShapeContact>& contacts, const WrenchArray& wrenches);
  void remember(const std::vector<ShapeContact>& contacts);

  /// Collective. The stored impulses of all ranks.
  [[nodiscard]] std::vector<NamedImpulse> between_named(const Communicator& ranks) const;

 private:
  [[nodiscard]] std::pair<BodyId, BodyId> key_for(const ShapeContact& contact,
                                                  bool of_torque) const;
  void recall(const std::vector<ShapeContact>& contacts, bool are_torques,
              Array<Vec3f>& impulses) const;
  void note(const std::vector<ShapeContact>& contacts, bool are_torques,
            std::span<const Vec3f> solved);

  std::vector<NamedImpulse> between_named_;  ///< sorted by key
  bool has_all_ = true;                      ///< whether that holds the impulses of all ranks
  /// The scene index of each local shape at the last detection. Keys use it, since local indices
  /// change.
  std::vector<Index> shape_numbers_;
  Readback<Vec3f> impulses_;
  Readback<Vec3f> torques_;
};

}  // namespace scree
