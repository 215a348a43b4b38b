#include "src/step/sleep/dormant_grains.hpp"

#include "kernels/sleep/frozen_impulses.hpp"

namespace scree {

void DormantGrains::take(Device& device, const Periodicity& periodicity, const SleepGrid& grid,
                         const Flags& flags, double kick, GrainStore& store) {
  const Array<Index> positions = selected(device, flags);
  Migrants taken = store.copy_out(device, positions);
  store.remove(device, positions);
  for (CachedImpulse& cached : taken.cached_impulses) set_frozen(cached, true, kick);
  taken.visit_each([&](Grain grain, std::span<const CachedImpulse> cached_impulses) {
    grain.generation = no_index;
    const Index cell = grid.cell_of(periodicity.snapped(grain.position));
    by_cell_[cell].add(grain, cached_impulses);
  });
  count_ += taken.grains.size();
}

void DormantGrains::give_back(Device& device, const SleepState& state, GrainStore& store) {
  Migrants returning;
  std::erase_if(by_cell_, [&](const auto& entry) {
    const auto& [cell, grains] = entry;
    if (state.cells[cell].status == CellStatus::dormant) return false;
    returning.add(grains);
    return true;
  });
  store.admit(device, returning);
  count_ -= returning.grains.size();
}

}  // namespace scree
