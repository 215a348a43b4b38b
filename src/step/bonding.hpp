// A step's bonds on all ranks: how exactly they are solved, and whether the step resolves what they
// do. kernels/bonds/ has their law.
#pragma once

#include "kernels/bonds/bond_set.hpp"
#include "src/step/stopping_rule.hpp"

namespace scree {

struct BondMeasures {
  double phase = 0;      ///< the largest frequency × the step
  double blow = 0;       ///< see FindSharpestBlow
  bool is_exact = true;  ///< whether there were sweeps enough for that phase

  /// Whether the step may have left a bond whole that should have broken.
  [[nodiscard]] bool is_doubtful() const { return !is_exact || blow > 1; }
};

/// Its members are collective.
class Bonding {
 public:
  /// The bonds must outlive it.
  Bonding(const RankContext& context, BondSet& bonds)
      : context_(context), bonds_(bonds), largest_(context.device, 1) {}

  /// Once the bonds have their step lengths.
  void prepare(StoppingRule& rule);
  /// After the velocity pass, with its increments.
  [[nodiscard]] BondMeasures conclude(Span<const Row> rows);

 private:
  RankContext context_;
  BondSet& bonds_;
  BondMeasures measures_;
  Array<std::uint32_t> largest_;
};

}  // namespace scree
