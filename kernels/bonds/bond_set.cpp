#include "kernels/bonds/bond_set.hpp"

#include "kernels/bonds/bond_kernels.hpp"

namespace scree {

ContactEnds BondSet::choose() {
  return adopt({.pairs = listed_.read(), .chosen = contacts_.bonded.read()});
}

ContactSet::Extras BondSet::extras_for(const SolverInput& input) {
  step_ = static_cast<float>(input.rules.step);
  springs_.reset(device(), slot_count());
  own_ = springs_.write();
  return {.turnings = true, .beams = true};
}

void BondSet::fill(const SolverInput& input, const ContactArrays& arrays) const {
  for_each(device(), slot_count(),
           PrepareBonds{preparation(input, arrays), contacts_.bonds.read(),
                        static_cast<float>(input.last_step), own_});
}

void BondSet::follow(const VelocityJumps& jumps, std::span<const Screw> /*of_named*/,
                     std::span<const Screw> /*named_lags*/) {
  for_each(device(), slot_count(), ApplyJumpsToBonds{jumps.changes, arrays()});
}

void BondSet::set_up_correction(const SolverInput& input, Span<const Row> rows,
                                Span<std::uint32_t> is_needed) {
  for_each(device(), slot_count(),
           SetUpBondCorrection{slots(), input.passes.dead_band, rows, is_needed});
}

void BondSet::keep_impulses() {
  ContactSet::keep_impulses();
  for_each(device(), slot_count(),
           KeepBonds{slots(), members_.read(), contacts_.bonds.write(),
                     contacts_.sphere_wrenches.torques.write(), broken_.write()});
}

void BondSet::raise_stiffness(Span<std::uint32_t> largest) const {
  for_each(device(), slot_count(), FindStiffestBond{slots(), largest});
}

void BondSet::load_beams() { for_each(device(), slot_count(), LoadBeams{slots()}); }

void BondSet::strain_beams(bool is_exact, Span<const Row> rows) {
  for_each(device(), slot_count(), StrainBeams{slots(), is_exact, rows});
}

void BondSet::raise_load_change(Span<std::uint32_t> largest) const {
  for_each(device(), slot_count(), FindLargestLoadChange{slots(), largest});
}

std::vector<std::uint64_t> BondSet::take_broken() {
  std::vector<std::uint64_t> counts = broken_.download();
  broken_.clear();
  return counts;
}

}  // namespace scree
