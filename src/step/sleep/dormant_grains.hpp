// The sleepers that nothing awake can reach. They are kept on the host, by cell, so that no loop of
// a step sees them. They stay on the rank where they became dormant.
#pragma once

#include <map>

#include "kernels/bodies/grain_store.hpp"
#include "kernels/device/primitives.hpp"
#include "kernels/integrate/diagnostics.hpp"
#include "src/step/sleep/sleep_state.hpp"

namespace scree {

class DormantGrains {
 public:
  /// Takes the flagged grains out of the store, and freezes all that they remember.
  void take(Device& device, const Rules& on_host, const SleepGrid& grid, const Flags& flags,
            double kick, GrainStore& store);
  /// Puts back those whose cells are no longer dormant.
  void give_back(Device& device, const SleepState& state, GrainStore& store);

  [[nodiscard]] const std::map<Index, Migrants>& by_cell() const { return by_cell_; }
  /// What they add to those of the store.
  [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }

 private:
  void add_up();

  std::map<Index, Migrants> by_cell_;
  std::map<Index, Diagnostics> of_cells_;
  Diagnostics diagnostics_;
};

}  // namespace scree
