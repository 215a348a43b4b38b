#include "src/step/bonding.hpp"

namespace scree {

void Bonding::prepare(StoppingRule& rule) {
  bonds_.warm_start(Pass::velocity);
  bonds_.load_beams();
  largest_.clear();
  bonds_.raise_stiffness(largest_.write());
  measures_.phase = root(context_.largest(largest_));
  measures_.is_exact = rule.can_follow_bonds(measures_.phase);
}

BondMeasures Bonding::conclude(Span<const Row> rows) {
  bonds_.strain_beams(measures_.is_exact, rows);
  largest_.clear();
  bonds_.raise_load_change(largest_.write());
  measures_.blow = context_.largest(largest_);
  return measures_;
}

}  // namespace scree
