// Checks a step's bonds on all ranks: whether the sweeps suffice for their stiffness, and whether
// the step resolves their loads. The bond law is in kernels/bonds/.
#pragma once

#include "kernels/bonds/bond_set.hpp"
#include "src/step/stopping_rule.hpp"

namespace scree {

/// How well a step has resolved its bonds.
struct BondMeasures {
  double phase = 0;  ///< ω h: the highest angular frequency of a bond × the step
  double blow = 0;   ///< the largest possible change of a bond's load in the step ÷ its strength
  bool is_exact = true;  ///< whether there were enough sweeps for that ω h

  /// Whether the step may have left a bond intact that should have broken.
  [[nodiscard]] bool is_doubtful() const { return !is_exact || blow > 1; }
};

/// Prepares and measures the bonds of one solve. All members are collective.
class Bonding {
 public:
  /// `bonds` must outlive this object.
  Bonding(const RankContext& context, BondSet& bonds)
      : context_(context), bonds_(bonds), largest_(context.device, 1) {}

  /// Warm starts the bonds and tells `rule` their largest ω h. They must have their step lengths.
  void prepare(StoppingRule& rule);
  /// Updates the bonds from the velocity increments in `rows`, after the velocity pass.
  [[nodiscard]] BondMeasures conclude(Span<const Row> rows);

 private:
  RankContext context_;
  BondSet& bonds_;
  BondMeasures measures_;
  Array<std::uint32_t> largest_;
};

}  // namespace scree
