// Grains of one table that are alike enough in size to be placed together.
#pragma once

#include <vector>

#include "src/scene/sieve.hpp"

namespace scree {

/// A whole `[grains.NAME]` table, or one size class of its sieve curve.
struct GrainBatch {
  Index group = 0;
  std::uint64_t seed = 0;
  std::uint64_t first = 0;  ///< how many of the table's grains are in batches of larger ones
  std::uint64_t count = 0;
  double min_radius = 0;
  double max_radius = 0;
  std::optional<SieveSizes> sieve;

  /// The radius at the quantile `fraction`, which is in (0, 1).
  [[nodiscard]] double radius(double fraction) const;
};

/// One batch with all of a table's grains.
GrainBatch batch_of(const GrainFill& fill, Index group);

/// A table's grains split into batches, the largest grains first.
std::vector<GrainBatch> batches_of(const GrainFill& fill, Index group);

}  // namespace scree
