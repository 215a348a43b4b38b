#include "src/step/sleep/dormant_grains.hpp"

#include "kernels/sleep/frozen_impulses.hpp"

namespace scree {

void DormantGrains::take(Device& device, const Rules& on_host, const SleepGrid& grid,
                         const Flags& flags, double kick, GrainStore& store) {
  const Array<Index> positions = selected(device, flags);
  Migrants taken = store.copy_out(device, positions);
  store.remove(device, positions);
  for (Remembered& memory : taken.memories) set_frozen(memory, true, kick);
  taken.visit_each([&](Grain grain, std::span<const Remembered> memories) {
    grain.generation = no_index;
    const Index cell = grid.cell_of(on_host.periodicity.snapped(grain.position));
    by_cell_[cell].add(grain, memories);
    of_cells_[cell] = combine(of_cells_[cell], DiagnoseGrains{on_host, {}, {&grain, 1}}(0));
  });
  add_up();
}

void DormantGrains::give_back(Device& device, const SleepState& state, GrainStore& store) {
  Migrants returning;
  std::erase_if(by_cell_, [&](const auto& entry) {
    const auto& [cell, grains] = entry;
    if (state.cells[cell].status == CellStatus::dormant) return false;
    returning.add(grains);
    of_cells_.erase(cell);
    return true;
  });
  store.admit(device, returning);
  add_up();
}

void DormantGrains::add_up() {
  diagnostics_ = {};
  for (const auto& [cell, more] : of_cells_) diagnostics_ = combine(diagnostics_, more);
}

}  // namespace scree
