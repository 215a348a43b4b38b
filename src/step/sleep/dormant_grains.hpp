// The sleepers that nothing awake can reach. They are kept on the host, by cell, so that no loop of
// a step sees them. They stay on the rank where they became dormant.
#pragma once

#include <map>

#include "kernels/bodies/grain_store.hpp"
#include "kernels/device/primitives.hpp"
#include "kernels/math/periodicity.hpp"
#include "src/step/sleep/sleep_state.hpp"

namespace scree {

class DormantGrains {
 public:
  /// Takes the flagged grains out of the store, and freezes their stored impulses.
  void take(Device& device, const Periodicity& periodicity, const SleepGrid& grid,
            const Flags& flags, double kick, GrainStore& store);
  /// Returns to the store the grains whose cells are no longer dormant.
  void give_back(Device& device, const SleepState& state, GrainStore& store);

  [[nodiscard]] const std::map<Index, Migrants>& by_cell() const { return by_cell_; }
  /// The number of dormant grains on this rank.
  [[nodiscard]] std::uint64_t count() const { return count_; }

 private:
  std::map<Index, Migrants> by_cell_;
  std::uint64_t count_ = 0;
};

}  // namespace scree
